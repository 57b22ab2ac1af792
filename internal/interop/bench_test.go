//go:build interop

package interop

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/awsinterfaces"
	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
)

// BenchmarkWire has one SDK client make the same calls, one at a time, of the mock's server and of moto.
// The x-moto ratio includes the SDK's own work on each call; x-moto-http counts only the HTTP exchanges,
// and x-moto-cpu only the servers' processor time, which bounds what each can serve to many clients.
func BenchmarkWire(b *testing.B) {
	mock, moto := startMock(b), startMoto(b)
	var ours, theirs rate
	for b.Loop() {
		ours, theirs = measure(b.Context(), mock), measure(b.Context(), moto)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.whole, "mock-calls/s")
	b.ReportMetric(theirs.whole, "moto-calls/s")
	b.ReportMetric(ours.whole/theirs.whole, "x-moto")
	b.ReportMetric(ours.http/theirs.http, "x-moto-http")
	b.ReportMetric(ours.cpu/theirs.cpu, "x-moto-cpu")
}

// rate is in calls a second.
type rate struct{ whole, http, cpu float64 }

// meter counts and times HTTP exchanges, for one caller at a time.
type meter struct {
	transport http.Transport
	calls     float64
	took      time.Duration
}

func (m *meter) Do(r *http.Request) (*http.Response, error) {
	start := time.Now()
	reply, err := m.transport.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	body := must(io.ReadAll(reply.Body))
	check(reply.Body.Close())
	m.calls, m.took = m.calls+1, m.took+time.Since(start)
	reply.Body = io.NopCloser(strings.NewReader(string(body)))
	return reply, nil
}

func measure(ctx context.Context, s server) rate {
	cfg, m := config(s.url), &meter{}
	defer m.transport.CloseIdleConnections()
	cfg.HTTPClient, cfg.RetryMaxAttempts = m, 1
	network, balancing := ec2.NewFromConfig(cfg), elbv2.NewFromConfig(cfg)
	mixOfCalls(ctx, network, balancing) // moto loads a service on its first call.
	m.calls, m.took = 0, 0
	start, cpu := time.Now(), s.cpuSeconds()
	for time.Since(start) < 3*time.Second {
		mixOfCalls(ctx, network, balancing)
	}
	return rate{m.calls / time.Since(start).Seconds(), m.calls / m.took.Seconds(), m.calls / (s.cpuSeconds() - cpu)}
}

// mixOfCalls creates, changes, reads and deletes a VPC and a target group.
func mixOfCalls(ctx context.Context, network *ec2.Client, balancing *elbv2.Client) {
	vpc := must(network.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: aws.String("10.0.0.0/16")})).Vpc.VpcId
	must(network.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{VpcIds: []string{*vpc}}))
	arn := must(balancing.CreateTargetGroup(ctx, &elbv2.CreateTargetGroupInput{
		Name: aws.String("api"), VpcId: vpc, Protocol: types.ProtocolEnumTcp, Port: aws.Int32(443),
		Tags: []types.Tag{{Key: aws.String("team"), Value: aws.String("net")}},
	})).TargetGroups[0].TargetGroupArn
	must(balancing.ModifyTargetGroupAttributes(ctx, &elbv2.ModifyTargetGroupAttributesInput{
		TargetGroupArn: arn, Attributes: []types.TargetGroupAttribute{{Key: aws.String(delay), Value: aws.String("30")}},
	}))
	must(balancing.DescribeTargetGroups(ctx, &elbv2.DescribeTargetGroupsInput{}))
	must(balancing.DescribeTags(ctx, &elbv2.DescribeTagsInput{ResourceArns: []string{*arn}}))
	must(balancing.DescribeTargetGroupAttributes(ctx, &elbv2.DescribeTargetGroupAttributesInput{TargetGroupArn: arn}))
	must(balancing.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: arn}))
	must(network.DeleteVpc(ctx, &ec2.DeleteVpcInput{VpcId: vpc}))
}

const (
	delay = "deregistration_delay.timeout_seconds"

	hundredGroupsHCL = `
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}
resource "aws_lb_target_group" "group" {
  count                = 100
  name                 = "group-${count.index}"
  vpc_id               = aws_vpc.main.id
  protocol             = "TCP"
  port                 = 443
  deregistration_delay = 30
  tags                 = { team = "net", tier = "web", index = count.index }
}
`
)

func hundredGroups() []fi.Task {
	vpc := &tasks.VPC{Name: "main", CIDR: "10.0.0.0/16"}
	desired := []fi.Task{vpc}
	for i := range 100 {
		desired = append(desired, &tasks.TargetGroup{
			Name: fmt.Sprint("group-", i), VPC: vpc, Protocol: types.ProtocolEnumTcp, Port: 443,
			Tags:       map[string]string{"team": "net", "tier": "web", "index": fmt.Sprint(i)},
			Attributes: map[string]string{delay: "30"},
		})
	}
	return desired
}

// BenchmarkHundredGroups has each tool create a VPC and 100 target groups over the wire, then find that
// nothing is left to change. The mock is served from this process, so that its calls can be counted.
func BenchmarkHundredGroups(b *testing.B) {
	b.Run("trueup", func(b *testing.B) {
		createAndPlan(b, func(endpoint string) (create, plan func()) {
			stack, desired := tasks.NewStack("demo", awsinterfaces.FromConfig(config(endpoint)), fi.Options{}), hundredGroups()
			return func() { must(stack.Apply(b.Context(), desired...)) }, func() {
				if p := must(stack.Plan(b.Context(), desired...)); !p.Empty() {
					b.Fatal(p)
				}
			}
		})
	})
	b.Run("opentofu", func(b *testing.B) {
		createAndPlan(b, func(endpoint string) (create, plan func()) {
			t := newTofu(b, endpoint, hundredGroupsHCL)
			return func() { t.run("apply", "-auto-approve") }, func() { t.run("plan", "-detailed-exitcode") }
		})
	})
}

func createAndPlan(b *testing.B, prepare func(endpoint string) (create, plan func())) {
	metrics := map[string]float64{}
	for b.Loop() {
		mock := cloudmock.New(cloudmock.Options{})
		server := httptest.NewServer(mock)
		b.Cleanup(server.Close)
		step := func(name string, run func()) {
			mock.ResetCalls()
			start := time.Now()
			run()
			metrics[name+"-s"] += time.Since(start).Seconds()
			metrics[name+"-calls"] += float64(len(mock.Calls()))
		}
		create, plan := prepare(server.URL)
		step("create", create)
		step("unchanged", plan)
	}
	b.ReportMetric(0, "ns/op")
	for unit, total := range metrics {
		b.ReportMetric(total/float64(b.N), unit)
	}
}

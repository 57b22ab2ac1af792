//go:build interop

package interop

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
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

// BenchmarkWire has SDK clients make the same calls of the mock's server and of moto. One client at a time
// measures the round trip, and several measure what a server can serve. The clients' own work runs on the
// same processors, and counts against both servers.
func BenchmarkWire(b *testing.B) {
	mock, moto := startMock(b), startMoto(b)
	for _, clients := range []int{1, 8} {
		b.Run(fmt.Sprint("clients=", clients), func(b *testing.B) {
			var ours, theirs rate
			for b.Loop() {
				ours, theirs = measure(b.Context(), mock, clients), measure(b.Context(), moto, clients)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours.wall, "mock-calls/s")
			b.ReportMetric(theirs.wall, "moto-calls/s")
			b.ReportMetric(ours.wall/theirs.wall, "x-moto")
			b.ReportMetric(ours.cpu/theirs.cpu, "x-moto-cpu")
		})
	}
}

// rate is in calls for each second on the clock, and for each second of the server's processor time.
type rate struct{ wall, cpu float64 }

// meter counts HTTP exchanges.
type meter struct {
	transport http.Transport
	calls     atomic.Int64
}

func (m *meter) Do(r *http.Request) (*http.Response, error) {
	m.calls.Add(1)
	return m.transport.RoundTrip(r)
}

func measure(ctx context.Context, s server, clients int) rate {
	m := &meter{transport: http.Transport{MaxIdleConnsPerHost: clients}}
	defer m.transport.CloseIdleConnections()
	var mixes []func()
	for _, region := range regions[:clients] {
		cfg := config(s.url)
		cfg.Region, cfg.HTTPClient, cfg.RetryMaxAttempts = region, m, 1
		network, balancing := ec2.NewFromConfig(cfg), elbv2.NewFromConfig(cfg)
		mixes = append(mixes, func() { mixOfCalls(ctx, network, balancing) })
		mixes[len(mixes)-1]() // moto loads a service and a region on their first call.
	}
	m.calls.Store(0)
	start, cpu := time.Now(), s.cpuSeconds()
	var wg sync.WaitGroup
	for _, mix := range mixes {
		wg.Go(func() {
			for time.Since(start) < 3*time.Second {
				mix()
			}
		})
	}
	wg.Wait()
	calls := float64(m.calls.Load())
	return rate{calls / time.Since(start).Seconds(), calls / (s.cpuSeconds() - cpu)}
}

// regions gives each client one of its own, so that all do the same work and none meets another's resources.
var regions = []string{"us-east-1", "us-east-2", "us-west-1", "us-west-2", "eu-west-1", "eu-west-2", "eu-west-3", "eu-north-1"}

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

package targethealth_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/smithy-go"

	"github.com/trueup/trueup/awsinterfaces"
	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
	"github.com/trueup/trueup/tasks/targethealth"
)

// A site is a load balancer and three empty groups. No listener uses the idle one.
type site struct {
	mock           *cloudmock.Cloud
	client         awsinterfaces.ELBV2
	api, web, idle string
}

func newSite(ctx context.Context) *site {
	mock := cloudmock.New(cloudmock.Options{})
	cloud := awsinterfaces.FromConfig(mock.Config())
	vpc := &tasks.VPC{Name: "main", CIDR: "10.0.0.0/16"}
	subnet := &tasks.Subnet{Name: "a", VPC: vpc, CIDR: "10.0.0.0/24", AvailabilityZone: "us-east-1a"}
	lb := &tasks.LoadBalancer{Name: "lb", Type: "network", Scheme: "internal", Subnets: []*tasks.Subnet{subnet}}
	group := func(name string) *tasks.TargetGroup {
		return &tasks.TargetGroup{
			Name: name, VPC: vpc, Protocol: "TCP", Port: 80, TargetType: "ip",
			Interval: 10 * time.Second, HealthyThreshold: 2, UnhealthyThreshold: 2,
		}
	}
	api, web, idle := group("api"), group("web"), group("idle")
	result := must(tasks.NewStack("site", cloud, fi.Options{}).Apply(ctx, vpc, subnet, lb, api, web, idle,
		&tasks.Listener{Name: "api", LoadBalancer: lb, Protocol: "TCP", Port: 80, Action: tasks.Forward(api)},
		&tasks.Listener{Name: "web", LoadBalancer: lb, Protocol: "TCP", Port: 81, Action: tasks.Forward(web)}))
	return &site{mock, cloud.ELBV2, result.ID(api), result.ID(web), result.ID(idle)}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func onSite(t *testing.T, test func(*testing.T, *site)) {
	synctest.Test(t, func(t *testing.T) { test(t, newSite(t.Context())) })
}

func address(host int) string { return fmt.Sprintf("10.0.0.%d", host) }

func target(host int) []types.TargetDescription {
	return []types.TargetDescription{{Id: aws.String(address(host))}}
}

func (s *site) register(arn string, host int, passing bool) {
	s.mock.SetTargetHealth(address(host), 80, passing)
	must(s.client.RegisterTargets(context.Background(), &elbv2.RegisterTargetsInput{TargetGroupArn: &arn, Targets: target(host)}))
}

// fill adds a target for each letter, from 10.0.0.10 on: healthy, unhealthy or draining.
func (s *site) fill(arn, states string) {
	for i, state := range states {
		s.register(arn, 10+i, state != 'u')
	}
	time.Sleep(time.Minute)
	for i, state := range states {
		if state == 'd' {
			must(s.client.DeregisterTargets(context.Background(), &elbv2.DeregisterTargetsInput{TargetGroupArn: &arn, Targets: target(10 + i)}))
		}
	}
	s.mock.ResetCalls()
}

// disturb runs fn before each call, and fails the call with its error.
func (s *site) disturb(fn func(context.Context) error) (remove func()) {
	return s.mock.Intercept(func(ctx context.Context, _ cloudmock.Call, next func() error) error {
		if err := fn(ctx); err != nil {
			return err
		}
		return next()
	})
}

func refuse(code string) func(context.Context) error {
	return func(context.Context) error { return &smithy.GenericAPIError{Code: code} }
}

func hang(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func probe(ctx context.Context, t *testing.T, gate http.Handler, want int) (report targethealth.Report) {
	t.Helper()
	w := httptest.NewRecorder()
	gate.ServeHTTP(w, httptest.NewRequestWithContext(ctx, http.MethodGet, "/", nil))
	if err := json.Unmarshal(w.Body.Bytes(), &report); err != nil || w.Code != want || report.OK != (want == http.StatusOK) {
		t.Errorf("got %d %s (%v), want %d", w.Code, w.Body, err, want)
	}
	return report
}

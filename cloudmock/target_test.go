package cloudmock_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/cloudmock"
)

// servedGroup returns a TCP group that a listener of a load balancer forwards to.
func (s site) servedGroup(balancer *string, port int32, kind types.TargetTypeEnum) string {
	group := s.createGroup(groupInput{Name: str(fmt.Sprint("g", port)), Protocol: "TCP", TargetType: kind})
	must(s.elb.CreateListener(ctx, &elbv2.CreateListenerInput{
		LoadBalancerArn: balancer, Protocol: "TCP", Port: &port,
		DefaultActions: []types.Action{{Type: "forward", TargetGroupArn: &group}},
	}))
	return group
}

func (s site) register(group, id string) string {
	return code(s.elb.RegisterTargets(ctx, &elbv2.RegisterTargetsInput{TargetGroupArn: &group, Targets: []types.TargetDescription{{Id: &id}}}))
}

func (s site) deregister(group, id string) {
	must(s.elb.DeregisterTargets(ctx, &elbv2.DeregisterTargetsInput{TargetGroupArn: &group, Targets: []types.TargetDescription{{Id: &id}}}))
}

func (s site) healthReasons(group string) (reasons []string) {
	for _, d := range must(s.elb.DescribeTargetHealth(ctx, &elbv2.DescribeTargetHealthInput{TargetGroupArn: &group})).TargetHealthDescriptions {
		reasons = append(reasons, string(d.TargetHealth.Reason))
	}
	return reasons
}

func TestTargetRegistersAndDrainsInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(cloudmock.Options{Settle: time.Minute})
		group := s.servedGroup(s.balancer("a", "network"), 80, "ip")
		equal(t, "register", s.register(group, "10.0.0.50"), accepted)
		equal(t, "at first", s.healthReasons(group), []string{"Elb.RegistrationInProgress"})
		time.Sleep(time.Minute)
		equal(t, "once settled", s.healthReasons(group), []string{"Elb.InitialHealthChecking"})
		s.deregister(group, "10.0.0.50")
		time.Sleep(299 * time.Second)
		s.deregister(group, "10.0.0.50")
		equal(t, "within the delay", s.healthReasons(group), []string{"Target.DeregistrationInProgress"})
		time.Sleep(time.Second)
		equal(t, "after the delay", s.healthReasons(group), nil)
	})
}

func TestTargetQuotasSpanALoadBalancersGroups(t *testing.T) {
	s := newSite(cloudmock.Options{Quotas: &cloudmock.Quotas{TargetsPerNLB: 3, TargetsPerNLBZone: 2}})
	balancer := s.balancer("a", "network")
	one, two := s.servedGroup(balancer, 1, "ip"), s.servedGroup(balancer, 2, "ip")
	equal(t, "first in a zone", s.register(one, "10.0.0.50"), accepted)
	equal(t, "second in it", s.register(two, "10.0.0.51"), accepted)
	equal(t, "third in it", s.register(two, "10.0.0.52"), "TooManyTargets")
	equal(t, "third in all", s.register(two, "10.0.1.50"), accepted)
	equal(t, "fourth in all", s.register(two, "10.0.1.51"), "TooManyTargets")
	s.deregister(one, "10.0.0.50")
	equal(t, "while another drains", s.register(two, "10.0.1.51"), accepted)
}

func TestGroupKnowsItsLoadBalancer(t *testing.T) {
	s := newSite(cloudmock.Options{})
	balancer := s.balancer("a", "network")
	s.createGroups(1)
	group := s.servedGroup(balancer, 80, "ip")
	listed := must(s.elb.DescribeTargetGroups(ctx, &elbv2.DescribeTargetGroupsInput{LoadBalancerArn: balancer})).TargetGroups
	equal(t, "groups of the load balancer", listed, []types.TargetGroup{s.readGroup(group)})
	equal(t, "load balancers of the group", s.readGroup(group).LoadBalancerArns, []string{*balancer})
	equal(t, "delete", code(s.elb.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: &group})), "ResourceInUse")
}

func TestFunctionGroupHoldsOneTarget(t *testing.T) {
	const function = "arn:aws:lambda:us-east-1:123456789012:function:"
	s := newSite(cloudmock.Options{})
	group := s.createGroup(groupInput{TargetType: "lambda"})
	equal(t, "first", s.register(group, function+"a"), accepted)
	equal(t, "second", s.register(group, function+"b"), "TooManyTargets")
	must(s.elb.CreateListener(ctx, &elbv2.CreateListenerInput{
		LoadBalancerArn: s.balancer("a", "application"), Protocol: "HTTP", Port: i32(80),
		DefaultActions: []types.Action{{Type: "forward", TargetGroupArn: &group}},
	}))
	equal(t, "health", s.healthReasons(group), []string{"Target.HealthCheckDisabled"})
}

func TestInstanceTargetFollowsItsState(t *testing.T) {
	s := newSite(cloudmock.Options{})
	group := s.servedGroup(s.balancer("a", "network"), 80, "instance")
	id := must(s.AddInstance(s.subnets[0]))
	equal(t, "register, running", s.register(group, id), accepted)
	equal(t, "stop", s.SetInstanceState(id, "stopped"), nil)
	equal(t, "health, stopped", s.healthReasons(group), []string{"Target.InvalidState"})
	equal(t, "register, stopped", s.register(group, id), "InvalidTarget")
	equal(t, "terminate", s.SetInstanceState(id, "terminated"), nil)
	equal(t, "health, terminated", s.healthReasons(group), nil)
}

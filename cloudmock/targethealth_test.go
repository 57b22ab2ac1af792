package cloudmock_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/cloudmock"
)

const (
	member      = "10.0.0.50"
	registering = "initial Elb.RegistrationInProgress"
	initial     = "initial Elb.InitialHealthChecking"
	healthy     = "healthy"
	failing     = "unhealthy Target.FailedHealthChecks"
)

// watched is a group in use. By default it is checked every 30 s, and 5 passes or 2 failures decide.
type watched struct {
	site
	t     *testing.T
	group string
}

func watch(t *testing.T, options cloudmock.Options, in groupInput) watched {
	s := newSite(options)
	kind := types.LoadBalancerTypeEnumNetwork
	if in.Protocol == "HTTP" {
		kind = types.LoadBalancerTypeEnumApplication
	}
	if in.TargetType == "" {
		in.TargetType = "ip"
	}
	group := s.createGroup(in)
	listener := &elbv2.CreateListenerInput{
		LoadBalancerArn: s.balancer("a", kind), Protocol: in.Protocol, Port: i32(80),
		DefaultActions: []types.Action{{Type: "forward", TargetGroupArn: &group}},
	}
	if in.ProtocolVersion != nil {
		listener.Protocol, listener.Certificates = "HTTPS", certificateList(s.AddCertificate("example.com"))
	}
	must(s.elb.CreateListener(ctx, listener))
	return watched{s, t, group}
}

func (w watched) add(id string) {
	w.t.Helper()
	equal(w.t, "register", w.register(w.group, id), accepted)
}

func (w watched) describe() []types.TargetHealthDescription {
	return must(w.elb.DescribeTargetHealth(ctx, &elbv2.DescribeTargetHealthInput{TargetGroupArn: &w.group})).TargetHealthDescriptions
}

func (w watched) health() string {
	var all []string
	for _, d := range w.describe() {
		all = append(all, strings.TrimSpace(fmt.Sprint(d.TargetHealth.State, " ", d.TargetHealth.Reason)))
	}
	return strings.Join(all, ", ")
}

func (w watched) after(d time.Duration, want string) {
	w.t.Helper()
	time.Sleep(d)
	equal(w.t, "health", w.health(), want)
}

// turns checks that the health changes after exactly so many seconds.
func (w watched) turns(seconds time.Duration, from, to string) {
	w.t.Helper()
	w.after(seconds*time.Second-1, from)
	w.after(1, to)
}

func (w watched) modify(in elbv2.ModifyTargetGroupInput) {
	in.TargetGroupArn = &w.group
	must(w.elb.ModifyTargetGroup(ctx, &in))
}

func TestHealthTransitions(t *testing.T) {
	for name, c := range map[string]struct {
		options cloudmock.Options
		group   groupInput
		story   func(watched)
	}{
		"undecided is healthy from the second read": {story: func(w watched) {
			w.add(member)
			w.after(0, initial)
			w.after(0, healthy)
			w.SetTargetHealth(member, 0, false)
			w.turns(60, healthy, failing)
		}},
		"undecided and unread is healthy after its first check": {story: func(w watched) {
			w.add(member)
			w.after(30*time.Second, healthy)
		}},
		"Settle delays the checks": {options: cloudmock.Options{Settle: time.Minute}, story: func(w watched) {
			w.add(member)
			w.turns(60, registering, initial)
			w.turns(30, initial, healthy)
		}},
		"network target needs the threshold": {story: func(w watched) {
			w.SetTargetHealth(member, 0, true)
			w.add(member)
			w.after(0, initial)
			w.turns(150, initial, healthy)
		}},
		"application target needs one pass only when new": {group: groupInput{Protocol: "HTTP"}, story: func(w watched) {
			w.SetTargetHealth(member, 0, true)
			w.add(member)
			w.turns(30, initial, healthy)
			w.SetTargetHealth(member, 0, false)
			w.turns(60, healthy, failing)
			w.SetTargetHealth(member, 0, true)
			w.turns(150, failing, healthy)
		}},
		"a pass breaks a row of failures, read or not": {story: func(w watched) {
			w.add(member)
			for _, passing := range []bool{true, false, true, false, true} {
				time.Sleep(30 * time.Second)
				w.SetTargetHealth(member, 0, passing)
			}
			w.after(0, healthy)
		}},
		"an outage that nobody read still counts": {story: func(w watched) {
			w.add(member)
			time.Sleep(time.Hour)
			w.SetTargetHealth(member, 0, false)
			time.Sleep(time.Hour)
			w.SetTargetHealth(member, 0, true)
			w.turns(150, failing, healthy)
		}},
		"the latest verdict on the port holds": {story: func(w watched) {
			w.SetTargetHealth(member, 0, true)
			w.SetTargetHealth(" "+member, 6081, false)
			w.SetTargetHealth(member, 1, true)
			w.add(member)
			w.turns(60, initial, failing)
		}},
		"registering again starts afresh": {story: func(w watched) {
			w.SetTargetHealth(member, 0, true)
			w.add(member)
			w.after(time.Hour, healthy)
			w.deregister(w.group, member)
			w.after(0, "draining Target.DeregistrationInProgress")
			w.add(member)
			w.turns(150, initial, healthy)
		}},
		"a restarted instance starts afresh": {group: groupInput{TargetType: "instance"}, story: func(w watched) {
			id := must(w.AddInstance(w.subnets[0]))
			w.SetTargetHealth(id, 0, true)
			w.add(id)
			w.after(time.Hour, healthy)
			equal(w.t, "stop", w.SetInstanceState(id, "stopped"), nil)
			w.after(time.Hour, "unused Target.InvalidState")
			equal(w.t, "start", w.SetInstanceState(id, "running"), nil)
			w.turns(150, initial, healthy)
		}},
		"checks start when a listener first uses the group": {story: func(w watched) {
			balancer := &w.readGroup(w.group).LoadBalancerArns[0]
			w.group = w.createGroup(groupInput{Name: str("idle"), Protocol: "TCP", TargetType: "ip"})
			w.SetTargetHealth(member, 0, true)
			w.add(member)
			w.after(time.Hour, "unused Target.NotInUse")
			must(w.elb.CreateListener(ctx, &elbv2.CreateListenerInput{
				LoadBalancerArn: balancer, Protocol: "TCP", Port: i32(81),
				DefaultActions: []types.Action{{Type: "forward", TargetGroupArn: &w.group}},
			}))
			w.turns(150, initial, healthy)
		}},
		"a load balancer's own address is never checked": {story: func(w watched) {
			w.add(*must(w.ec2.DescribeNetworkInterfaces(ctx, nil)).NetworkInterfaces[0].PrivateIpAddress)
			w.after(time.Hour, "unused Target.IpUnusable")
		}},
		"unhealthy draining": {story: func(w watched) {
			const key = "target_health_state.unhealthy."
			must(w.setAttributes(w.group, parseAttributes(key+"connection_termination.enabled=false "+key+"draining_interval_seconds=100")))
			w.add(member)
			w.after(time.Minute, healthy)
			w.SetTargetHealth(member, 0, false)
			w.turns(60, healthy, "unhealthy.draining Target.FailedHealthChecks")
			w.turns(100, "unhealthy.draining Target.FailedHealthChecks", failing)
		}},
		"new settings leave the past alone": {story: func(w watched) {
			w.SetTargetHealth(member, 0, false)
			w.add(member)
			time.Sleep(time.Minute)
			w.modify(elbv2.ModifyTargetGroupInput{HealthCheckIntervalSeconds: i32(10), UnhealthyThresholdCount: i32(10), HealthyThresholdCount: i32(3)})
			w.SetTargetHealth(member, 0, true)
			w.turns(30, failing, healthy)
		}},
		"the interval can be overridden": {options: cloudmock.Options{HealthCheckInterval: time.Second}, story: func(w watched) {
			w.SetTargetHealth(member, 0, true)
			w.add(member)
			w.turns(5, initial, healthy)
			equal(w.t, "reported interval", *w.readGroup(w.group).HealthCheckIntervalSeconds, 30)
		}},
		"reads lag, even after one that did not": {options: cloudmock.Options{ReadLag: 20 * time.Second}, story: func(w watched) {
			w.SetTargetHealth(member, 0, false)
			w.add(member)
			time.Sleep(time.Minute)
			resume := w.SuspendFaults()
			w.after(0, failing)
			resume()
			w.turns(20, initial, failing)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			if c.group.Protocol == "" {
				c.group.Protocol = "TCP"
			}
			synctest.Test(t, func(t *testing.T) { c.story(watch(t, c.options, c.group)) })
		})
	}
}

package tasks_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/smithy-go"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
)

func TestUnstatedTargetsAreNotNoTargets(t *testing.T) {
	w, s := newWorld(t), newSite()
	arn := w.up(s.http).ID(s.web)
	must(w.elb.RegisterTargets(t.Context(), &elbv2.RegisterTargetsInput{TargetGroupArn: &arn, Targets: []types.TargetDescription{{Id: aws.String("10.0.1.10")}}}))
	s.web.HealthCheckPath = "/up"
	equal(t, "differences", len(w.plan(all(s.http)...).Steps[0].Diffs), 1)
	w.up(s.http)
	s.web.Targets = ips("10.0.1.11")
	w.up(s.http)
	equal(t, "with ours", w.members(arn), "10.0.1.10 10.0.1.11")
	s.web.Targets = nil
	w.up(s.http)
	equal(t, "without ours", w.members(arn), "10.0.1.10")
	s.web.TargetPolicy, s.web.IgnoreFields = fi.Exact, []string{"Targets"}
	w.up(s.http)
	equal(t, "ignored", w.members(arn), "10.0.1.10")
	s.web.IgnoreFields = nil
	w.up(s.http)
	equal(t, "under Exact", w.members(arn), "")
}

func TestNewTargetsAreRegisteredBeforeOldOnesLeave(t *testing.T) {
	w, s := newWorld(t), newSite()
	s.api.Targets, s.api.TargetPolicy = ips("10.0.1.10", "10.0.1.11", "10.0.1.12"), fi.Exact
	arn := w.up(s.tcp).ID(s.api)
	s.api.Targets = append(ips("10.0.2.10", "192.168.0.1"), tasks.Target{ID: "10.0.2.11", Port: 1})
	w.mock.ResetCalls()
	w.up(s.tcp)
	w.wrote("RegisterTargets", "DeregisterTargets")
	equal(t, "targets", w.members(arn), "10.0.2.10 10.0.2.11 192.168.0.1")
}

func TestAThousandTargets(t *testing.T) {
	w, s := newWorld(t), newSite()
	for port := range int32(1000) {
		s.api.Targets = append(s.api.Targets, tasks.Target{ID: "10.0.1.10", Port: port + 1})
	}
	arn := w.up(s.api, s.a).ID(s.api)
	equal(t, "targets", len(strings.Fields(w.members(arn))), 1000)
	s.api.Targets = s.api.Targets[:1]
	w.up(s.api, s.a)
	equal(t, "targets", w.members(arn), "10.0.1.10")
	equal(t, "tags", len(w.tags(arn)), 3)
}

func TestFunctionIsSwapped(t *testing.T) {
	const function = "arn:aws:lambda:us-east-1:123456789012:function:"
	w := newWorld(t)
	for _, name := range []string{"one", "two"} {
		group := &tasks.TargetGroup{Name: "fn", TargetType: "lambda", Targets: []tasks.Target{{ID: function + name}}}
		equal(t, "target", w.members(w.up(group).ID(group)), function+name)
	}
}

func TestStoppedInstanceIsNamed(t *testing.T) {
	w, s := newWorld(t), newSite()
	instance := must(w.mock.AddInstance(w.up(s.a).ID(s.a)))
	check(w.mock.SetInstanceState(instance, ec2types.InstanceStateNameStopped))
	s.api.TargetType, s.api.Targets = "instance", []tasks.Target{{ID: instance}}
	_, err := w.stack(permissive).Apply(t.Context(), all(s.api, s.a)...)
	contains(t, err, "TargetGroup/api", "InvalidTarget", instance)

	check(w.mock.SetInstanceState(instance, ec2types.InstanceStateNameRunning))
	equal(t, "target", w.members(w.up(s.api, s.a).ID(s.api)), instance)
}

func TestOneBadSettingDoesNotFreezeTheTargets(t *testing.T) {
	w, s := newWorld(t), newSite()
	s.api.Targets = ips("10.0.1.10")
	arn := w.up(s.tcp).ID(s.api)
	w.refuse("ModifyLoadBalancerAttributes", smithy.FaultClient, "InvalidConfigurationRequest", func() bool { return true })
	s.nlb.Attributes = map[string]string{"access_logs.s3.enabled": "true", "access_logs.s3.bucket": "missing"}
	s.api.Targets, s.tcp.Tags = ips("10.0.1.11"), retagged
	result, err := w.stack(permissive).Apply(t.Context(), all(s.tcp)...)
	contains(t, err, "LoadBalancer/nlb", "Attributes")
	equal(t, "targets", w.members(arn), "10.0.1.11")
	outcomes := map[string]fi.Outcome{}
	for _, step := range result.Steps {
		outcomes[step.Task.Name] = step.Outcome
	}
	equal(t, "outcomes", fmt.Sprint(outcomes), "map[api:done nlb:failed tcp:skipped]")
}

func TestLoopbackTargetsAreForAMockThatProbes(t *testing.T) {
	w, s := worldOf(t, cloudmock.New(cloudmock.Options{Probe: true})), newSite()
	s.api.Targets = ips("127.0.0.1")
	equal(t, "target", w.members(w.up(s.api).ID(s.api)), "127.0.0.1")
}

func TestTargetThatAWSFindsOutsideTheVPCConverges(t *testing.T) {
	w, s := newWorld(t), newSite()
	s.web.Targets = ips("10.0.9.10") // in the VPC's block, but in no subnet
	arn := w.up(s.web).ID(s.web)
	s.web.Targets = ips("10.0.9.11")
	w.up(s.web)
	equal(t, "targets", w.members(arn), "10.0.9.11")
}

package cloudmock_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/cloudmock"
)

var answerOK = []types.Action{{Type: "fixed-response", FixedResponseConfig: &types.FixedResponseActionConfig{StatusCode: str("200")}}}

func certificateList(arn string) []types.Certificate {
	return []types.Certificate{{CertificateArn: &arn}}
}

// secureListener makes a load balancer with an HTTPS or TLS listener on port 443.
func (a account) secureListener(protocol types.ProtocolEnum) types.Listener {
	kind, actions := types.LoadBalancerTypeEnumApplication, answerOK
	if protocol == "TLS" {
		kind = types.LoadBalancerTypeEnumNetwork
		actions = []types.Action{{Type: "forward", TargetGroupArn: str(a.createGroup(groupInput{Protocol: "TCP"}))}}
	}
	balancer := &elbv2.CreateLoadBalancerInput{Name: str("front"), Type: kind, Scheme: "internal"}
	for i, zone := range []string{"us-east-1a", "us-east-1b"} {
		in := &ec2.CreateSubnetInput{VpcId: &a.vpc, AvailabilityZone: &zone, CidrBlock: str(fmt.Sprintf("10.0.%d.0/24", i))}
		balancer.Subnets = append(balancer.Subnets, *must(a.ec2.CreateSubnet(ctx, in)).Subnet.SubnetId)
	}
	return must(a.elb.CreateListener(ctx, &elbv2.CreateListenerInput{
		LoadBalancerArn: must(a.elb.CreateLoadBalancer(ctx, balancer)).LoadBalancers[0].LoadBalancerArn,
		Protocol:        protocol, Port: i32(443), DefaultActions: actions, Certificates: certificateList(a.AddCertificate("example.com")),
	})).Listeners[0]
}

func (a account) rereadListener(l types.Listener) types.Listener {
	return must(a.elb.DescribeListeners(ctx, &elbv2.DescribeListenersInput{ListenerArns: []string{*l.ListenerArn}})).Listeners[0]
}

func TestListenerDropsTLSSettingsWithItsProtocol(t *testing.T) {
	a := newAccount()
	l := a.secureListener("HTTPS")
	attributes := func() int {
		return len(must(a.elb.DescribeListenerAttributes(ctx, &elbv2.DescribeListenerAttributesInput{ListenerArn: l.ListenerArn})).Attributes)
	}
	equal(t, "policy", *a.rereadListener(l).SslPolicy, "ELBSecurityPolicy-2016-08")
	equal(t, "mutual authentication", *a.rereadListener(l).MutualAuthentication.Mode, "off")
	equal(t, "attributes of HTTPS", attributes(), 19)

	must(a.elb.ModifyListener(ctx, &elbv2.ModifyListenerInput{ListenerArn: l.ListenerArn, Protocol: "HTTP"}))
	want := l
	want.Protocol, want.SslPolicy, want.Certificates, want.MutualAuthentication = "HTTP", nil, nil, nil
	equal(t, "plain listener", a.rereadListener(l), want)
	equal(t, "attributes of HTTP", attributes(), 11)
	equal(t, "back without a certificate", code(a.elb.ModifyListener(ctx, &elbv2.ModifyListenerInput{ListenerArn: l.ListenerArn, Protocol: "HTTPS"})), invalid)
}

func TestSecureListenerSettings(t *testing.T) {
	type change = elbv2.ModifyListenerInput
	mutual := func(mode string) change {
		return change{MutualAuthentication: &types.MutualAuthenticationAttributes{Mode: &mode}}
	}
	toHTTP := []types.Action{{Type: "redirect", RedirectConfig: &types.RedirectActionConfig{Protocol: str("HTTP"), StatusCode: "HTTP_301"}}}
	for name, c := range map[string]struct {
		protocol types.ProtocolEnum
		change   change
		want     string
	}{
		"known policy":           {"TLS", change{SslPolicy: str("ELBSecurityPolicy-TLS13-1-2-2021-06")}, accepted},
		"unknown policy":         {"HTTPS", change{SslPolicy: str("none")}, "SSLPolicyNotFound"},
		"unknown certificate":    {"TLS", change{Certificates: certificateList("none")}, "CertificateNotFound"},
		"ALPN":                   {"TLS", change{AlpnPolicy: []string{"HTTP2Only"}}, accepted},
		"unknown ALPN":           {"TLS", change{AlpnPolicy: []string{"HTTP3"}}, "ALPNPolicyNotFound"},
		"two ALPN policies":      {"TLS", change{AlpnPolicy: []string{"HTTP1Only", "None"}}, invalid},
		"passthrough":            {"HTTPS", mutual("passthrough"), accepted},
		"passthrough on TLS":     {"TLS", mutual("passthrough"), invalid},
		"verify without a store": {"HTTPS", mutual("verify"), invalid},
		"redirect to HTTP":       {"HTTPS", change{DefaultActions: toHTTP}, "InvalidLoadBalancerAction"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAccount()
			l := a.secureListener(c.protocol)
			c.change.ListenerArn = l.ListenerArn
			out, err := a.elb.ModifyListener(ctx, &c.change)
			equal(t, "code", code(out, err), c.want)
			if err == nil {
				l = out.Listeners[0]
			}
			equal(t, "listener", a.rereadListener(l), l)
		})
	}
}

func TestListenerCertificateList(t *testing.T) {
	a := accountWith(cloudmock.Options{PageSize: 1, EmptyPages: true, Quotas: &cloudmock.Quotas{CertificatesPerALB: 2}})
	l := a.secureListener("HTTPS")
	first, second := *l.Certificates[0].CertificateArn, a.AddCertificate("example.org")
	add := func(arn string) string {
		return code(a.elb.AddListenerCertificates(ctx, &elbv2.AddListenerCertificatesInput{ListenerArn: l.ListenerArn, Certificates: certificateList(arn)}))
	}
	remove := func(arn string) string {
		return code(a.elb.RemoveListenerCertificates(ctx, &elbv2.RemoveListenerCertificatesInput{ListenerArn: l.ListenerArn, Certificates: certificateList(arn)}))
	}
	list := func() (all []string) {
		in := &elbv2.DescribeListenerCertificatesInput{ListenerArn: l.ListenerArn}
		for pages := elbv2.NewDescribeListenerCertificatesPaginator(a.elb, in); pages.HasMorePages(); {
			for _, c := range must(pages.NextPage(ctx)).Certificates {
				all = append(all, fmt.Sprint(*c.CertificateArn, *c.IsDefault))
			}
		}
		return all
	}
	equal(t, "adds", []string{add(second), add(second), add(first), add(a.AddCertificate("example.net"))},
		[]string{accepted, accepted, accepted, "TooManyCertificates"})
	equal(t, "list", list(), []string{first + "true", second + "false", first + "false"})
	equal(t, "removals", []string{remove(first), remove(second), remove(second)}, []string{"OperationNotPermitted", accepted, accepted})
	equal(t, "list", list(), []string{first + "true", first + "false"})
}

func TestConditionValuesLoseTheirOrder(t *testing.T) {
	a := newAccount()
	l := a.secureListener("HTTPS")
	must(a.elb.CreateRule(ctx, &elbv2.CreateRuleInput{
		ListenerArn: l.ListenerArn, Priority: i32(1), Actions: answerOK,
		Conditions: []types.RuleCondition{{Field: str("path-pattern"), Values: []string{"/zebra", "/alpha", "/mango"}}},
	}))
	got := must(a.elb.DescribeRules(ctx, &elbv2.DescribeRulesInput{ListenerArn: l.ListenerArn})).Rules[0].Conditions[0]
	equal(t, "paths", got.PathPatternConfig.Values, []string{"/alpha", "/mango", "/zebra"})
}

func TestGroupAtWeightZeroIsInUseBeforeReadsShowIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := accountWith(cloudmock.Options{ReadLag: time.Minute})
		l := a.secureListener("TLS")
		idle := a.createGroup(groupInput{Name: str("idle"), Protocol: "TCP"})
		time.Sleep(time.Minute)
		must(a.elb.ModifyListener(ctx, &elbv2.ModifyListenerInput{ListenerArn: l.ListenerArn, DefaultActions: []types.Action{{
			Type: "forward", ForwardConfig: &types.ForwardActionConfig{TargetGroups: []types.TargetGroupTuple{
				{TargetGroupArn: l.DefaultActions[0].TargetGroupArn, Weight: i32(1)}, {TargetGroupArn: &idle, Weight: i32(0)},
			}},
		}}}))
		equal(t, "delete", code(a.elb.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: &idle})), "ResourceInUse")
		equal(t, "lagging listener", a.rereadListener(l), l)
		equal(t, "lagging users", len(a.readGroup(idle).LoadBalancerArns), 0)
		time.Sleep(time.Minute)
		equal(t, "users", a.readGroup(idle).LoadBalancerArns, []string{*l.LoadBalancerArn})
	})
}

func TestListenerAndRuleTags(t *testing.T) {
	a := newAccount()
	listener := must(a.elb.CreateListener(ctx, &elbv2.CreateListenerInput{
		LoadBalancerArn: a.secureListener("HTTPS").LoadBalancerArn, Protocol: "HTTP", Port: i32(80),
		DefaultActions: answerOK, Tags: elbTags("a", "listener", "b", "old"),
	})).Listeners[0].ListenerArn
	rule := must(a.elb.CreateRule(ctx, &elbv2.CreateRuleInput{
		ListenerArn: listener, Priority: i32(1), Actions: answerOK, Tags: elbTags("a", "rule", "b", "old"),
		Conditions: []types.RuleCondition{{Field: str("path-pattern"), Values: []string{"/"}}},
	})).Rules[0].RuleArn
	arns := map[string]string{"listener": *listener, "rule": *rule}
	for kind, arn := range arns {
		equal(t, kind+" as made", a.groupTags(arn), elbTags("a", kind, "b", "old"))
		must(a.elb.AddTags(ctx, &elbv2.AddTagsInput{ResourceArns: []string{arn}, Tags: elbTags("b", "new", "c", "added")}))
		must(a.elb.RemoveTags(ctx, &elbv2.RemoveTagsInput{ResourceArns: []string{arn}, TagKeys: []string{"a"}}))
		equal(t, kind+" as changed", a.groupTags(arn), elbTags("b", "new", "c", "added"))
	}
	must(a.elb.DeleteListener(ctx, &elbv2.DeleteListenerInput{ListenerArn: listener}))
	for kind, want := range map[string]string{"listener": "ListenerNotFound", "rule": "RuleNotFound"} {
		equal(t, kind+" once deleted", code(a.elb.DescribeTags(ctx, &elbv2.DescribeTagsInput{ResourceArns: []string{arns[kind]}})), want)
	}
}

func TestListenerProtocolMustSuitTheActionsThatItKeeps(t *testing.T) {
	a := newAccount()
	l := a.secureListener("TLS") // forwards to a TCP group
	change := func(protocol types.ProtocolEnum) string {
		return code(a.elb.ModifyListener(ctx, &elbv2.ModifyListenerInput{ListenerArn: l.ListenerArn, Protocol: protocol}))
	}
	equal(t, "to UDP", change("UDP"), "IncompatibleProtocols")
	equal(t, "after the refusal", a.rereadListener(l), l)
	equal(t, "to TCP", change("TCP"), accepted)
	equal(t, "protocol", a.rereadListener(l).Protocol, "TCP")
}

func TestDeletedListenerFreesItsQuota(t *testing.T) {
	s := newSite(cloudmock.Options{Quotas: &cloudmock.Quotas{ListenersPerALB: 1}})
	balancer := s.balancer("a", "application")
	create := func(port int32) (*elbv2.CreateListenerOutput, error) {
		return s.elb.CreateListener(ctx, &elbv2.CreateListenerInput{LoadBalancerArn: balancer, Protocol: "HTTP", Port: &port, DefaultActions: answerOK})
	}
	first := must(create(80)).Listeners[0].ListenerArn
	equal(t, "a second", code(create(81)), "TooManyListeners")
	must(s.elb.DeleteListener(ctx, &elbv2.DeleteListenerInput{ListenerArn: first}))
	equal(t, "after a delete", code(create(81)), accepted)
}

package cloudmock_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// healthCheckOf gives protocol, port, path, codes, and interval/timeout/healthy/unhealthy.
func healthCheckOf(g types.TargetGroup) string {
	matcher := cmp.Or(g.Matcher, &types.Matcher{})
	return strings.Join(strings.Fields(fmt.Sprintf("%s %s %s %s %d/%d/%d/%d",
		g.HealthCheckProtocol, aws.ToString(g.HealthCheckPort), aws.ToString(g.HealthCheckPath),
		aws.ToString(cmp.Or(matcher.HttpCode, matcher.GrpcCode)),
		*g.HealthCheckIntervalSeconds, *g.HealthCheckTimeoutSeconds, *g.HealthyThresholdCount, *g.UnhealthyThresholdCount)), " ")
}

func httpCodes(codes string) *types.Matcher { return &types.Matcher{HttpCode: &codes} }

func TestEmptyProtocolVersionIsTheDefault(t *testing.T) {
	a := newAccount()
	group := a.readGroup(a.createGroup(groupInput{Protocol: "HTTP", ProtocolVersion: str("")}))
	equal(t, "version", *group.ProtocolVersion, "HTTP1")
}

func TestDefaultHealthChecks(t *testing.T) {
	for want, in := range map[string]groupInput{
		"TCP traffic-port 30/10/5/2":                         {Protocol: "UDP"},
		"HTTP traffic-port / 200-399 30/6/5/2":               {Protocol: "TCP", TargetType: "alb"},
		"HTTPS traffic-port / 200-399 30/10/5/2":             {Protocol: "TCP", HealthCheckProtocol: "HTTPS"},
		"HTTP traffic-port / 200 30/5/5/2":                   {Protocol: "HTTP"},
		"HTTPS traffic-port / 200 30/5/5/2":                  {Protocol: "HTTPS"},
		"HTTP traffic-port /AWS.ALB/healthcheck 12 30/5/5/2": {Protocol: "HTTP", ProtocolVersion: str("GRPC")},
		"TCP 80 10/5/5/2":                                    {Protocol: "GENEVE"},
		"/ 200 35/30/5/2":                                    {TargetType: "lambda"},
	} {
		a := newAccount()
		equal(t, "health check", healthCheckOf(a.readGroup(a.createGroup(in))), want)
	}
}

func TestCreateTargetGroupRules(t *testing.T) {
	for want, inputs := range map[string][]groupInput{
		accepted: {
			{Protocol: "TCP", Name: str(strings.Repeat("a", 32)), Port: i32(65535), HealthCheckIntervalSeconds: i32(10)},
			{Protocol: "TCP", HealthCheckProtocol: "HTTP", Matcher: httpCodes("200,500-599")},
			{Protocol: "HTTP", Name: str("a--b"), TargetControlPort: i32(1), HealthCheckPort: str("65535"), Tags: elbTags(numbered(50)...)},
			{TargetType: "lambda", HealthCheckEnabled: aws.Bool(true)},
		},
		invalid: {
			{}, {Protocol: "tcp"}, {Protocol: "TCP", TargetType: "IP"}, {Protocol: "TCP", Port: i32(0)}, {Protocol: "TCP", Port: i32(65536)},
			{Protocol: "TCP", Name: str(strings.Repeat("a", 33))}, {Protocol: "TCP", Name: str("a-")}, {Protocol: "TCP", Name: str("a_b")},
			{Protocol: "TCP", VpcId: str(absentVPC)}, {Protocol: "TCP", VpcId: str("")},
			{Protocol: "TCP", HealthCheckIntervalSeconds: i32(9)}, {Protocol: "TCP", HealthCheckIntervalSeconds: i32(301)},
			{Protocol: "TCP", HealthyThresholdCount: i32(1)}, {Protocol: "TCP", UnhealthyThresholdCount: i32(11)},
			{Protocol: "TCP", HealthCheckPort: str("0")}, {Protocol: "TCP", HealthCheckPort: str("65536")},
			{Protocol: "TCP", HealthCheckProtocol: "UDP"}, {Protocol: "TCP", TargetType: "alb", HealthCheckProtocol: "TCP"},
			{Protocol: "TCP", Tags: elbTags()}, {Protocol: "TCP", Tags: elbTags("aws:a", "1")},
			{Protocol: "HTTP", HealthCheckProtocol: "TCP"}, {Protocol: "HTTP", HealthCheckIntervalSeconds: i32(5)},
			{Protocol: "HTTP", HealthCheckPath: str("healthz")}, {Protocol: "HTTP", HealthCheckPath: str("/a b")},
			{Protocol: "HTTP", Matcher: httpCodes("200,500")}, {Protocol: "HTTP", Matcher: httpCodes("300-200")},
			{Protocol: "HTTP", Matcher: &types.Matcher{GrpcCode: str("0")}},
			{Protocol: "HTTP", ProtocolVersion: str("HTTP/2")},
			{Protocol: "HTTP", ProtocolVersion: str("GRPC"), Matcher: &types.Matcher{GrpcCode: str("100")}},
			{Protocol: "GENEVE", Port: i32(80)},
			{TargetType: "lambda", Port: i32(80)}, {TargetType: "lambda", HealthCheckProtocol: "HTTP"},
		},
		misconfigured: {
			{Protocol: "TCP", HealthCheckPath: str("/")}, {Protocol: "TCP", Matcher: httpCodes("200")},
			{Protocol: "TCP", ProtocolVersion: str("HTTP1")}, {Protocol: "TCP", HealthCheckEnabled: aws.Bool(false)},
			{Protocol: "TCP", TargetControlPort: i32(1)}, {Protocol: "HTTP", TargetType: "alb"}, {Protocol: "QUIC", IpAddressType: "ipv6"},
		},
		"TooManyTags": {{Protocol: "TCP", Tags: elbTags(numbered(51)...)}},
	} {
		for i, in := range inputs {
			a := newAccount()
			equal(t, fmt.Sprint("input ", i), code(a.elb.CreateTargetGroup(ctx, a.complete(in))), want)
			equal(t, fmt.Sprintf("a group exists after input %d for %q", i, want), len(a.listGroups()) == 1, want == accepted)
		}
	}
}

func TestRepeatedCreateAndDelete(t *testing.T) {
	a := newAccount()
	arn := a.createGroup(groupInput{Protocol: "TCP", Tags: elbTags("owner", "one")})
	equal(t, "repeat", a.createGroup(groupInput{Protocol: "TCP", TargetType: "instance", Tags: elbTags("owner", "two")}), arn)
	equal(t, "tags", a.groupTags(arn), elbTags("owner", "one"))
	equal(t, "other port", code(a.elb.CreateTargetGroup(ctx, a.complete(groupInput{Protocol: "TCP", Port: i32(1)}))), "DuplicateTargetGroupName")

	for range 2 {
		must(a.elb.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: &arn}))
	}
	equal(t, "delete by name", code(a.elb.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: str("group")})), invalid)
	if again := a.createGroup(groupInput{Protocol: "TCP"}); again == arn {
		t.Errorf("a new group has the deleted one's ARN %s", arn)
	}
}

func TestModifyTargetGroup(t *testing.T) {
	type change = elbv2.ModifyTargetGroupInput
	const tcp, https = "TCP traffic-port 30/10/5/2", "HTTPS traffic-port /healthz 200 30/10/5/2"
	a := newAccount()
	arn := a.createGroup(groupInput{Protocol: "TCP"})
	for i, step := range []struct {
		in          change
		code, after string
	}{
		{change{HealthCheckProtocol: "HTTPS"}, invalid, tcp},
		{change{HealthCheckProtocol: "HTTPS", HealthCheckPath: str("/healthz"), Matcher: &types.Matcher{}}, invalid, tcp},
		{change{HealthCheckProtocol: "HTTPS", Matcher: httpCodes("200")}, invalid, tcp},
		{change{HealthCheckPath: str("/healthz")}, misconfigured, tcp},
		{change{HealthCheckProtocol: "HTTPS", HealthCheckPath: str("/healthz"), Matcher: httpCodes("200")}, accepted, https},
		{change{HealthCheckIntervalSeconds: i32(5), HealthCheckPort: str("81")}, invalid, https},
		{change{HealthCheckProtocol: "HTTP", HealthyThresholdCount: i32(3)}, accepted, "HTTP traffic-port /healthz 200 30/10/3/2"},
		{change{HealthCheckProtocol: "TCP", HealthyThresholdCount: i32(5)}, accepted, tcp},
		{change{HealthCheckProtocol: "HTTP"}, invalid, tcp},
	} {
		step.in.TargetGroupArn = &arn
		equal(t, fmt.Sprint("step ", i), code(a.elb.ModifyTargetGroup(ctx, &step.in)), step.code)
		equal(t, fmt.Sprint("check after step ", i), healthCheckOf(a.readGroup(arn)), step.after)
	}
	equal(t, "absent group", code(a.elb.ModifyTargetGroup(ctx, &change{TargetGroupArn: str(absentGroup)})), "TargetGroupNotFound")
}

func TestDescribeTargetGroups(t *testing.T) {
	a := newAccount()
	arns := a.createGroups(401)
	equal(t, "size of an unsized page", len(must(a.elb.DescribeTargetGroups(ctx, nil)).TargetGroups), 400)
	equal(t, "all pages", a.listGroups(), arns)
	for want, inputs := range map[string][]elbv2.DescribeTargetGroupsInput{
		accepted:              {{TargetGroupArns: arns[:20]}, {Names: []string{"g0", "g400"}}, {PageSize: i32(1)}},
		"TargetGroupNotFound": {{Names: []string{"g0", "absent"}}, {TargetGroupArns: []string{arns[0], absentGroup}}},
		invalid: {
			{TargetGroupArns: arns[:21]}, {TargetGroupArns: arns[:1], Names: []string{"g0"}}, {TargetGroupArns: []string{"g0"}},
			{TargetGroupArns: []string{strings.Replace(arns[0], "us-east-1", "us-west-2", 1)}},
			{PageSize: i32(0)}, {PageSize: i32(401)}, {Marker: str("x")},
		},
	} {
		for i, in := range inputs {
			equal(t, fmt.Sprint("input ", i), code(a.elb.DescribeTargetGroups(ctx, &in)), want)
		}
	}
}

func TestTargetGroupTags(t *testing.T) {
	a := newAccount()
	arns := a.createGroups(21)
	one := arns[:1]
	must(a.elb.AddTags(ctx, &elbv2.AddTagsInput{ResourceArns: one, Tags: elbTags("a", "1", "b", "2")}))
	must(a.elb.AddTags(ctx, &elbv2.AddTagsInput{ResourceArns: one, Tags: elbTags("a", "", "B", "é =+")}))
	must(a.elb.RemoveTags(ctx, &elbv2.RemoveTagsInput{ResourceArns: one, TagKeys: []string{"b", "absent"}}))

	for want, inputs := range map[string][]elbv2.AddTagsInput{
		invalid: {
			{ResourceArns: arns[:2], Tags: elbTags("c", "3")}, {ResourceArns: []string{"g0"}, Tags: elbTags("c", "3")},
			{ResourceArns: one, Tags: elbTags("c", "1,2")}, {ResourceArns: one, Tags: elbTags("", "3")},
			{ResourceArns: one, Tags: elbTags("c", strings.Repeat("x", 257))}, {ResourceArns: one, Tags: elbTags()},
		},
		"DuplicateTagKeys":     {{ResourceArns: one, Tags: elbTags("c", "1", "c", "2")}},
		"TooManyTags":          {{ResourceArns: one, Tags: elbTags(numbered(49)...)}},
		"TargetGroupNotFound":  {{ResourceArns: []string{absentGroup}, Tags: elbTags("c", "3")}},
		"LoadBalancerNotFound": {{ResourceArns: []string{arnPrefix + "loadbalancer/net/a/0123456789abcdef"}, Tags: elbTags("c", "3")}},
	} {
		for i, in := range inputs {
			equal(t, fmt.Sprint("input ", i), code(a.elb.AddTags(ctx, &in)), want)
		}
	}
	partly := &elbv2.RemoveTagsInput{ResourceArns: []string{arns[0], absentGroup}, TagKeys: []string{"a"}}
	equal(t, "removing from an absent group too", code(a.elb.RemoveTags(ctx, partly)), "TargetGroupNotFound")
	equal(t, "tags", a.groupTags(arns[0]), elbTags("a", "", "B", "é =+"))

	equal(t, "descriptions", len(must(a.elb.DescribeTags(ctx, &elbv2.DescribeTagsInput{ResourceArns: arns[:20]})).TagDescriptions), 20)
	equal(t, "21 at once", code(a.elb.DescribeTags(ctx, &elbv2.DescribeTagsInput{ResourceArns: arns})), invalid)
}

package tasks_test

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/fi/fitest"
	"github.com/trueup/trueup/tasks"
)

// stored is one resource of testdata/stored-format-1.json, which records the tags and names that the first
// release writes. Users' resources carry them, so neither that file nor the function name may ever change.
type stored struct {
	Name       string
	ThenHashOf []string // where "VPC" stands for the VPC's ID
	Tags       map[string]string
}

func (s stored) name(vpc string) *string {
	if s.ThenHashOf == nil {
		return &s.Name
	}
	sum := sha256.Sum256([]byte(strings.ReplaceAll(strings.Join(s.ThenHashOf, "\x00"), "VPC", vpc)))
	return aws.String(s.Name + strings.ToLower(base32.StdEncoding.EncodeToString(sum[:5])))
}

func (s stored) elbTags() (tags []types.Tag) {
	for key, value := range s.Tags {
		tags = append(tags, types.Tag{Key: &key, Value: &value})
	}
	return tags
}

// buildByHand makes the fixture's resources with the SDK alone.
func (w *world) buildByHand() {
	var f map[string]stored
	check(json.Unmarshal(must(os.ReadFile("testdata/stored-format-1.json")), &f))
	ctx, text, number := w.Context(), aws.String, aws.Int32
	tagged := func(kind string, id *string, instead ...string) *string {
		for key, value := range f[kind].Tags {
			if key == "trueup:task" && len(instead) > 0 {
				value = instead[0]
			}
			check(w.tagEC2(ctx, *id, key, value))
		}
		return id
	}
	vpc := tagged("VPC", text(w.foreignVPC("10.0.0.0/16")))
	subnet := func(name, cidr string) string {
		in := &ec2.CreateSubnetInput{VpcId: vpc, CidrBlock: &cidr, AvailabilityZone: text("us-east-1" + name)}
		return *tagged("Subnet", must(w.ec2.CreateSubnet(ctx, in)).Subnet.SubnetId, name)
	}
	a, b := subnet("a", "10.0.1.0/24"), subnet("b", "10.0.2.0/24")
	gateway := tagged("InternetGateway", must(w.ec2.CreateInternetGateway(ctx, nil)).InternetGateway.InternetGatewayId)
	must(w.ec2.AttachInternetGateway(ctx, &ec2.AttachInternetGatewayInput{InternetGatewayId: gateway, VpcId: vpc}))
	table := tagged("RouteTable", must(w.ec2.CreateRouteTable(ctx, &ec2.CreateRouteTableInput{VpcId: vpc})).RouteTable.RouteTableId)
	must(w.ec2.CreateRoute(ctx, &ec2.CreateRouteInput{RouteTableId: table, DestinationCidrBlock: text("0.0.0.0/0"), GatewayId: gateway}))
	address := tagged("ElasticIP", must(w.ec2.AllocateAddress(ctx, nil)).AllocationId)
	tagged("NATGateway", must(w.ec2.CreateNatGateway(ctx, &ec2.CreateNatGatewayInput{SubnetId: &a, AllocationId: address})).NatGateway.NatGatewayId)
	firewall := tagged("SecurityGroup", must(w.ec2.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{
		VpcId: vpc, GroupName: f["SecurityGroup"].name(*vpc), Description: text("Managed by trueup"),
	})).GroupId)
	must(w.ec2.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{GroupId: firewall, IpPermissions: permission("10.0.0.0/8")}))
	must(w.ec2.AuthorizeSecurityGroupEgress(ctx, &ec2.AuthorizeSecurityGroupEgressInput{GroupId: firewall, IpPermissions: []ec2types.IpPermission{
		{IpProtocol: text("-1"), Ipv6Ranges: []ec2types.Ipv6Range{{CidrIpv6: text("::/0")}}},
	}}))

	group := func(kind string) *string {
		arn := must(w.elb.CreateTargetGroup(ctx, &elbv2.CreateTargetGroupInput{
			Name: f[kind].name(*vpc), Tags: f[kind].elbTags(), VpcId: vpc, Protocol: "HTTP", Port: number(8080), TargetType: "ip",
		})).TargetGroups[0].TargetGroupArn
		must(w.elb.RegisterTargets(ctx, &elbv2.RegisterTargetsInput{TargetGroupArn: arn, Targets: []types.TargetDescription{{Id: text("10.0.1.10")}}}))
		check(w.setAttribute(ctx, *arn, delay, "120"))
		return arn
	}
	forward := []types.Action{{Type: "forward", TargetGroupArn: group("TargetGroup")}}
	group("DrainingGroup")
	must(w.elb.CreateTargetGroup(ctx, &elbv2.CreateTargetGroupInput{Name: f["LambdaGroup"].name(""), Tags: f["LambdaGroup"].elbTags(), TargetType: "lambda"}))
	lb := must(w.elb.CreateLoadBalancer(ctx, &elbv2.CreateLoadBalancerInput{
		Name: f["LoadBalancer"].name(*vpc), Tags: f["LoadBalancer"].elbTags(), Scheme: "internal", Subnets: []string{a, b},
	})).LoadBalancers[0].LoadBalancerArn
	listener := must(w.elb.CreateListener(ctx, &elbv2.CreateListenerInput{
		LoadBalancerArn: lb, Tags: f["Listener"].elbTags(), Protocol: "HTTP", Port: number(80), DefaultActions: forward,
	})).Listeners[0].ListenerArn
	must(w.elb.CreateRule(ctx, &elbv2.CreateRuleInput{
		ListenerArn: listener, Tags: f["ListenerRule"].elbTags(), Priority: number(10), Actions: forward,
		Conditions: []types.RuleCondition{{Field: text("path-pattern"), Values: []string{"/images/*"}}},
	}))
}

func TestWhatTheFirstReleaseStoredIsRecognised(t *testing.T) {
	bubble(t, cloudmock.Options{}, func(t *testing.T, w *world) { // its clock starts at 2000-01-01
		w.buildByHand()
		s := newSite()
		s.vpc.Tags, s.web.Attributes, s.web.Targets = retagged, map[string]string{delay: "120"}, ips("10.0.1.10")
		roots := []fi.Task{s.rule("images", 10, s.web), s.public, s.nat, s.firewall, &tasks.TargetGroup{Name: "fn", TargetType: "lambda"}}
		fitest.CheckNoChanges(t, w.stack(fi.Options{}), all(roots...)...)

		// The ledgers say that these are ours to take back, and the drain tag how long the old group has left.
		start := time.Now()
		s.vpc.Tags, s.web.Attributes, s.web.Targets, s.public.Routes, s.firewall.Ingress = nil, nil, nil, nil, nil
		roots = append(roots, s.gateway)
		w.up(roots...)
		equal(t, "drained for", time.Since(start), time.Minute)
		sameCloud(t, w.cloud().String(), undisturbed(t, all(roots...)...))
		w.destroy()
		equal(t, "resources left", len(w.cloud()), 0)
	})
}

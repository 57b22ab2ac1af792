package cloudmock_test

import (
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/cloudmock"
)

func BenchmarkStart(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		cloudmock.New(cloudmock.Options{}).Config()
	}
}

// BenchmarkReadEverything lists 1,000 groups and reads their tags and attributes.
func BenchmarkReadEverything(b *testing.B) {
	a := newAccount()
	a.createGroups(1000)
	b.ReportAllocs()
	for b.Loop() {
		a.ResetCalls()
		arns := a.listGroups()
		for i, arn := range arns {
			if i%20 == 0 {
				must(a.elb.DescribeTags(ctx, &elbv2.DescribeTagsInput{ResourceArns: arns[i : i+20]}))
			}
			must(a.elb.DescribeTargetGroupAttributes(ctx, &elbv2.DescribeTargetGroupAttributesInput{TargetGroupArn: &arn}))
		}
	}
}

// BenchmarkScale creates, finds and deletes n groups and n VPCs.
func BenchmarkScale(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				a := newAccount()
				for _, arn := range a.createGroups(n) {
					a.createVPC("10.0.0.0/16", "stack", "demo", "group", arn)
				}
				for _, arn := range a.listGroups() {
					found := must(a.ec2.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{Filters: []ec2types.Filter{filter("tag:group", arn)}}))
					must(a.ec2.DeleteVpc(ctx, &ec2.DeleteVpcInput{VpcId: found.Vpcs[0].VpcId}))
					must(a.elb.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: &arn}))
				}
			}
		})
	}
}

// BenchmarkStartAndFirstCall includes the SDK's clients, and the region that the first call sets up.
func BenchmarkStartAndFirstCall(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		newAccount().createVPC("10.0.0.0/16")
	}
}

// BenchmarkScaleOfStacks creates and deletes n resources of ten kinds, a tenth of them VPCs.
func BenchmarkScaleOfStacks(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				a := newAccount()
				var removals []func()
				for i := range n / 10 {
					removals = append(removals, a.tenResources(fmt.Sprint("stack-", i)))
				}
				for _, remove := range removals {
					remove()
				}
			}
		})
	}
}

func (a account) tenResources(name string) (remove func()) {
	vpc := a.createVPC("10.0.0.0/16", "stack", name)
	subnet := must(a.ec2.CreateSubnet(ctx, &ec2.CreateSubnetInput{VpcId: &vpc, CidrBlock: aws.String("10.0.0.0/24")})).Subnet.SubnetId
	table := must(a.ec2.CreateRouteTable(ctx, &ec2.CreateRouteTableInput{VpcId: &vpc})).RouteTable.RouteTableId
	gateway := must(a.ec2.CreateInternetGateway(ctx, &ec2.CreateInternetGatewayInput{})).InternetGateway.InternetGatewayId
	address := must(a.ec2.AllocateAddress(ctx, &ec2.AllocateAddressInput{})).AllocationId
	firewall := must(a.ec2.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{VpcId: &vpc, GroupName: &name, Description: &name})).GroupId
	must(a.ec2.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{
		GroupId: firewall, IpProtocol: aws.String("-1"), CidrIp: aws.String("10.0.0.0/8"),
	}))
	group := must(a.elb.CreateTargetGroup(ctx, &elbv2.CreateTargetGroupInput{
		Name: &name, VpcId: &vpc, Protocol: "TCP", Port: aws.Int32(443),
	})).TargetGroups[0].TargetGroupArn
	balancer := must(a.elb.CreateLoadBalancer(ctx, &elbv2.CreateLoadBalancerInput{
		Name: &name, Type: "network", Scheme: "internal", Subnets: []string{*subnet},
	})).LoadBalancers[0].LoadBalancerArn
	must(a.elb.CreateListener(ctx, &elbv2.CreateListenerInput{
		LoadBalancerArn: balancer, Protocol: "TCP", Port: aws.Int32(443), DefaultActions: []types.Action{{Type: "forward", TargetGroupArn: group}},
	}))
	return func() {
		must(a.elb.DeleteLoadBalancer(ctx, &elbv2.DeleteLoadBalancerInput{LoadBalancerArn: balancer}))
		must(a.elb.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: group}))
		must(a.ec2.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: firewall}))
		must(a.ec2.ReleaseAddress(ctx, &ec2.ReleaseAddressInput{AllocationId: address}))
		must(a.ec2.DeleteInternetGateway(ctx, &ec2.DeleteInternetGatewayInput{InternetGatewayId: gateway}))
		must(a.ec2.DeleteRouteTable(ctx, &ec2.DeleteRouteTableInput{RouteTableId: table}))
		must(a.ec2.DeleteSubnet(ctx, &ec2.DeleteSubnetInput{SubnetId: subnet}))
		must(a.ec2.DeleteVpc(ctx, &ec2.DeleteVpcInput{VpcId: &vpc}))
	}
}

package cloudmock_test

import (
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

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

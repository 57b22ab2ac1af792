package cloudmock_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/smithy-go"

	"github.com/trueup/trueup/cloudmock"
)

const (
	accepted      = ""
	invalid       = "ValidationError"
	misconfigured = "InvalidConfigurationRequest"
	invalidValue  = "InvalidParameterValue"
	absentVPC     = "vpc-0123456789abcdef0"
	arnPrefix     = "arn:aws:elasticloadbalancing:us-east-1:123456789012:"
	absentGroup   = arnPrefix + "targetgroup/absent/0123456789abcdef"
)

var (
	ctx = context.Background()
	str = aws.String
	i32 = aws.Int32
)

// account is a cloud with one VPC, 10.0.0.0/16, and clients for it.
type account struct {
	*cloudmock.Cloud
	ec2 *ec2.Client
	elb *elbv2.Client
	vpc string
}

func newAccount() account { return accountWith(cloudmock.Options{}) }

func accountWith(options cloudmock.Options) account {
	cloud := cloudmock.New(options)
	a := account{Cloud: cloud, ec2: ec2.NewFromConfig(cloud.Config()), elb: elbv2.NewFromConfig(cloud.Config())}
	a.vpc = a.createVPC("10.0.0.0/16")
	return a
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// code returns the code with which a call was refused, or accepted.
func code(_ any, err error) string {
	var refusal smithy.APIError
	switch {
	case err == nil:
		return accepted
	case errors.As(err, &refusal):
		return refusal.ErrorCode()
	}
	return err.Error()
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

// numbered returns n keys, each followed by a value.
func numbered(n int) (pairs []string) {
	for i := range n {
		pairs = append(pairs, fmt.Sprint("k", i), "v")
	}
	return pairs
}

func fromPairs[T any](pairs []string, build func(key, value *string) T) []T {
	items := []T{}
	for i := 0; i < len(pairs); i += 2 {
		items = append(items, build(str(pairs[i]), str(pairs[i+1])))
	}
	return items
}

func ec2Tags(pairs ...string) []ec2types.Tag {
	return fromPairs(pairs, func(k, v *string) ec2types.Tag { return ec2types.Tag{Key: k, Value: v} })
}

func elbTags(pairs ...string) []types.Tag {
	return fromPairs(pairs, func(k, v *string) types.Tag { return types.Tag{Key: k, Value: v} })
}

func vpcTags(pairs ...string) []ec2types.TagSpecification {
	return []ec2types.TagSpecification{{ResourceType: ec2types.ResourceTypeVpc, Tags: ec2Tags(pairs...)}}
}

func (a account) createVPC(cidr string, tags ...string) string {
	in := &ec2.CreateVpcInput{CidrBlock: &cidr}
	if tags != nil {
		in.TagSpecifications = vpcTags(tags...)
	}
	return *must(a.ec2.CreateVpc(ctx, in)).Vpc.VpcId
}

func (a account) readVPC(id string) ec2types.Vpc {
	return must(a.ec2.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{VpcIds: []string{id}})).Vpcs[0]
}

type groupInput = elbv2.CreateTargetGroupInput

// complete fills in the members that a group needs and that in leaves out.
func (a account) complete(in groupInput) *groupInput {
	if in.Name == nil {
		in.Name = str("group")
	}
	if in.TargetType == types.TargetTypeEnumLambda {
		return &in
	}
	if in.VpcId == nil {
		in.VpcId = &a.vpc
	}
	if in.Port == nil {
		in.Port = i32(6081)
	}
	return &in
}

func (a account) createGroup(in groupInput) string {
	return *must(a.elb.CreateTargetGroup(ctx, a.complete(in))).TargetGroups[0].TargetGroupArn
}

func (a account) createGroups(n int) (arns []string) {
	for i := range n {
		arns = append(arns, a.createGroup(groupInput{Name: str(fmt.Sprint("g", i)), Protocol: "TCP"}))
	}
	return arns
}

func (a account) readGroup(arn string) types.TargetGroup {
	return must(a.elb.DescribeTargetGroups(ctx, &elbv2.DescribeTargetGroupsInput{TargetGroupArns: []string{arn}})).TargetGroups[0]
}

func (a account) listGroups() (arns []string) {
	for pages := elbv2.NewDescribeTargetGroupsPaginator(a.elb, nil); pages.HasMorePages(); {
		for _, g := range must(pages.NextPage(ctx)).TargetGroups {
			arns = append(arns, *g.TargetGroupArn)
		}
	}
	return arns
}

func (a account) groupTags(arn string) []types.Tag {
	return must(a.elb.DescribeTags(ctx, &elbv2.DescribeTagsInput{ResourceArns: []string{arn}})).TagDescriptions[0].Tags
}

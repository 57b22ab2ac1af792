package cloudmock_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/trueup/trueup/cloudmock"
)

// untilRefused says how many calls in a row succeed, and how the next fails.
func untilRefused[T any](call func() (T, error)) string {
	for n := range 200 {
		if out, err := call(); err != nil {
			return fmt.Sprint(n, " then ", codeAndStatus(out, err))
		}
	}
	return "never refused"
}

func TestTokenBuckets(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := troubled(cloudmock.Options{Throttle: true})
		write := func() (any, error) { return a.tryGroup("g") }
		read := func() (any, error) { return a.elb.DescribeTargetGroups(ctx, nil) }
		equal(t, "ELBv2 writes", untilRefused(write), "20 then Throttling 400")
		equal(t, "the rest of the account's bucket", untilRefused(read), "20 then Throttling 400")
		equal(t, "another region", code(a.elb.DescribeTargetGroups(ctx, nil, func(o *elbv2.Options) { o.Region = "eu-west-1" })), accepted)
		equal(t, "EC2 writes", untilRefused(a.tryVPC), "50 then RequestLimitExceeded 503")
		equal(t, "EC2 reads", untilRefused(func() (any, error) { return a.ec2.DescribeTags(ctx, nil) }), "100 then RequestLimitExceeded 503")
		equal(t, "another EC2 action", code(a.ec2.DescribeVpcs(ctx, nil)), accepted)
		time.Sleep(time.Second)
		equal(t, "ELBv2 writes a second later", untilRefused(write), "3 then Throttling 400")
		equal(t, "ELBv2 reads a second later", untilRefused(read), "7 then Throttling 400")
		equal(t, "EC2 writes a second later", untilRefused(a.tryVPC), "5 then RequestLimitExceeded 503")
		time.Sleep(time.Hour)
		equal(t, "a bucket does not overflow", untilRefused(read), "40 then Throttling 400")
		equal(t, "VPCs", a.countVPCs(), 1+55)
	})
}

func TestQuotas(t *testing.T) {
	blocks := func(a account) string {
		n := 0
		return untilRefused(func() (any, error) {
			n++
			return a.ec2.AssociateVpcCidrBlock(ctx, &ec2.AssociateVpcCidrBlockInput{VpcId: &a.vpc, CidrBlock: str(fmt.Sprintf("10.%d.0.0/16", n))})
		})
	}
	a := troubled(cloudmock.Options{})
	equal(t, "VPCs without quotas", untilRefused(a.tryVPC), "never refused")
	equal(t, "blocks without quotas", blocks(a), "4 then CidrLimitExceeded 400")

	a = troubled(cloudmock.AWSLimits())
	equal(t, "VPCs by default", untilRefused(a.tryVPC), "4 then VpcLimitExceeded 400")
	must(a.ec2.DeleteVpc(ctx, &ec2.DeleteVpcInput{VpcId: &a.vpc}))
	equal(t, "VPCs after a delete", untilRefused(a.tryVPC), "1 then VpcLimitExceeded 400")

	a = troubled(cloudmock.Options{Quotas: &cloudmock.Quotas{IPv4BlocksPerVPC: 8, TargetGroups: 2}})
	equal(t, "a quota left at zero", untilRefused(a.tryVPC), "4 then VpcLimitExceeded 400")
	equal(t, "a raised quota", blocks(a), "7 then CidrLimitExceeded 400")
	arns := a.createGroups(2)
	equal(t, "a third group", code(a.tryGroup("third")), "TooManyTargetGroups")
	equal(t, "a repeated create", code(a.tryGroup("g0")), accepted)
	equal(t, "groups", a.listGroups(), arns)
	must(a.elb.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: &arns[0]}))
	equal(t, "a group after a delete", code(a.tryGroup("third")), accepted)
}

func TestShortAndEmptyPagesLoseNothing(t *testing.T) {
	a := troubled(cloudmock.Options{PageSize: 2, EmptyPages: true})
	arns := a.createGroups(41)
	equal(t, "groups", a.listGroups(), arns)
	equal(t, "a named group", *a.readGroup(arns[3]).TargetGroupArn, arns[3])
	equal(t, "a named VPC", *a.readVPC(a.vpc).VpcId, a.vpc)

	want := []string{a.vpc}
	for range 40 {
		want = append(want, a.createVPC("10.0.0.0/16", "a", "1", "b", "2", "c", "3"))
	}
	var (
		got   []string
		sizes []int
		tags  int
	)
	for pages := ec2.NewDescribeVpcsPaginator(a.ec2, &ec2.DescribeVpcsInput{MaxResults: i32(1000)}); pages.HasMorePages(); {
		page := must(pages.NextPage(ctx)).Vpcs
		sizes = append(sizes, len(page))
		for _, v := range page {
			got = append(got, *v.VpcId)
		}
	}
	equal(t, "VPCs", got, want)
	if sizes[0] != 0 || !slices.Contains(sizes[1:], 0) || slices.Max(sizes) != 2 {
		t.Errorf("the first and some later pages must be empty, and none above 2: %v", sizes)
	}
	for pages := ec2.NewDescribeTagsPaginator(a.ec2, nil); pages.HasMorePages(); {
		tags += len(must(pages.NextPage(ctx)).Tags)
	}
	equal(t, "tags", tags, 120)
}

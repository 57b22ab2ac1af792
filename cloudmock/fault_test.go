package cloudmock_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/trueup/trueup/cloudmock"
)

// troubled returns an account that was set up in peace, and whose clients do not retry.
func troubled(options cloudmock.Options) account {
	cloud := cloudmock.New(options)
	cfg := cloud.Config()
	cfg.Retryer = func() aws.Retryer { return aws.NopRetryer{} }
	a := account{Cloud: cloud, ec2: ec2.NewFromConfig(cfg), elb: elbv2.NewFromConfig(cfg)}
	defer cloud.SuspendFaults()()
	a.vpc = a.createVPC("10.0.0.0/16")
	cloud.ResetCalls()
	return a
}

func withFaults(faults ...cloudmock.Fault) account {
	return troubled(cloudmock.Options{Faults: faults})
}

func (a account) tryVPC() (*ec2.CreateVpcOutput, error) {
	return a.ec2.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: str("10.0.0.0/16")})
}

func (a account) tryGroup(name string) (*elbv2.CreateTargetGroupOutput, error) {
	return a.elb.CreateTargetGroup(ctx, a.complete(groupInput{Name: &name, Protocol: "TCP"}))
}

func (a account) countVPCs() int {
	defer a.SuspendFaults()()
	return len(must(a.ec2.DescribeVpcs(ctx, nil)).Vpcs)
}

func codeAndStatus(_ any, err error) string {
	var response *awshttp.ResponseError
	if !errors.As(err, &response) {
		return code(nil, err)
	}
	return fmt.Sprint(code(nil, err), " ", response.HTTPStatusCode())
}

func TestLatencyOverlapsAndHonoursTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, start := troubled(cloudmock.Options{Latency: time.Second}), time.Now()
		var wg sync.WaitGroup
		for range 3 {
			wg.Go(func() { must(a.tryVPC()) })
		}
		wg.Wait()
		equal(t, "three calls at once", time.Since(start), time.Second)

		short, cancel := context.WithTimeout(ctx, time.Millisecond)
		defer cancel()
		_, err := a.ec2.DeleteVpc(short, &ec2.DeleteVpcInput{VpcId: &a.vpc})
		equal(t, "timed out", errors.Is(err, context.DeadlineExceeded), true)
		equal(t, "VPCs", a.countVPCs(), 4)
		equal(t, "time in all", time.Since(start), time.Second+time.Millisecond)
	})
}

func TestReadsLagAndWritesDoNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := troubled(cloudmock.Options{ReadLag: 30 * time.Second})
		arn := a.createGroups(1)[0]
		time.Sleep(10 * time.Second)
		must(a.elb.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: &arn}))
		time.Sleep(20*time.Second - 1)
		equal(t, "a new VPC", code(a.ec2.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{VpcIds: []string{a.vpc}})), "InvalidVpcID.NotFound")
		equal(t, "VPCs in truth", a.countVPCs(), 1)
		equal(t, "groups before 30 s", a.listGroups(), nil)
		time.Sleep(time.Nanosecond)
		equal(t, "groups at 30 s", a.listGroups(), []string{arn})
		equal(t, "a write to the deleted group", code(a.elb.ModifyTargetGroup(ctx, &elbv2.ModifyTargetGroupInput{TargetGroupArn: &arn})), "TargetGroupNotFound")
		time.Sleep(10 * time.Second)
		equal(t, "groups at 40 s", a.listGroups(), nil)
	})
}

func TestPassingStatesLastForSettle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := troubled(cloudmock.Options{Settle: time.Minute})
		time.Sleep(time.Minute - 1)
		equal(t, "before", a.readVPC(a.vpc).State, ec2types.VpcStatePending)
		time.Sleep(time.Nanosecond)
		equal(t, "after", a.readVPC(a.vpc).State, ec2types.VpcStateAvailable)
	})
}

func TestFaultsRefuseInEachServicesWords(t *testing.T) {
	for _, c := range []struct{ operation, code, ec2, elb string }{
		{"*", "AccessDenied", "UnauthorizedOperation 403", "AccessDenied 403"},
		{"DescribeTags", "Throttling", "RequestLimitExceeded 503", "Throttling 400"},
		{"ec2:DescribeTags", "InternalError", "InternalError 500", accepted},
		{"elbv2:*", "Odd.Code", accepted, "Odd.Code 400"},
		{"CreateVpc", "AccessDenied", accepted, accepted},
	} {
		a := withFaults(cloudmock.Fault{Operation: c.operation, Code: c.code})
		resume := a.SuspendFaults()
		arns := a.createGroups(1)
		resume()
		resume() // a second call does nothing
		equal(t, c.operation+" in EC2", codeAndStatus(a.ec2.DescribeTags(ctx, nil)), c.ec2)
		equal(t, c.operation+" in ELBv2", codeAndStatus(a.elb.DescribeTags(ctx, &elbv2.DescribeTagsInput{ResourceArns: arns})), c.elb)
	}
}

// outcomes creates n VPCs, and returns the first letter of each refusal and a dot for each success.
func (a account) outcomes(n int) (letters string) {
	for range n {
		letters += (code(a.tryVPC()) + ".")[:1]
	}
	return letters
}

func TestFaultsSkipAndEnd(t *testing.T) {
	a := withFaults(
		cloudmock.Fault{Operation: "CreateVpc", Code: "A", Skip: 1, Times: 2},
		cloudmock.Fault{Operation: "CreateVpc", Code: "B", Skip: 2, Times: 1})
	equal(t, "outcomes", a.outcomes(6), ".AAB..")
	equal(t, "the recorded refusal", code(nil, a.Calls()[3].Err), "B")
	equal(t, "VPCs", a.countVPCs(), 1+3)
}

func TestFaultRateFollowsTheSeed(t *testing.T) {
	run := func(seed int64) string {
		return troubled(cloudmock.Options{Seed: seed, Faults: []cloudmock.Fault{{Operation: "*", Code: "X", Rate: 0.25}}}).outcomes(400)
	}
	first := run(1)
	equal(t, "the same seed", run(1), first)
	if n := strings.Count(first, "X"); n < 70 || n > 130 || run(2) == first {
		t.Errorf("%d of 400 calls failed, and another seed must pick others: %s", n, first)
	}
}

func TestDefaultRetryerResendsAWriteWhoseReplyIsLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := withFaults(cloudmock.Fault{Operation: "*", LoseReply: true, Times: 1})
		a.ec2 = ec2.NewFromConfig(a.Config())
		a.readVPC(a.vpc)
		must(a.tryVPC())
		var lost []bool
		for _, call := range a.Calls() {
			lost = append(lost, errors.Is(call.Err, syscall.ECONNRESET))
		}
		equal(t, "lost replies", lost, []bool{false, true, false})
		equal(t, "VPCs", a.countVPCs(), 1+2)
	})
}

func TestBadOptionsFailEveryCall(t *testing.T) {
	fault := func(f cloudmock.Fault) cloudmock.Options { return cloudmock.Options{Faults: []cloudmock.Fault{f}} }
	for want, options := range map[string]cloudmock.Options{
		`"CreateVPC" is not modelled`:       fault(cloudmock.Fault{Operation: "CreateVPC", Code: "X"}),
		`"elbv2:CreateVpc" is not modelled`: fault(cloudmock.Fault{Operation: "elbv2:CreateVpc", Code: "X"}),
		`"" is not modelled`:                fault(cloudmock.Fault{Code: "X"}),
		"LoseReply needs a write":           fault(cloudmock.Fault{Operation: "DescribeVpcs", LoseReply: true}),
		"exactly one of":                    fault(cloudmock.Fault{Operation: "*"}),
		"no error code":                     fault(cloudmock.Fault{Operation: "*", Code: "Access Denied"}),
		"Rate is NaN":                       fault(cloudmock.Fault{Operation: "*", Code: "X", Rate: math.NaN()}),
		"Faults[0]: Skip is -1":             fault(cloudmock.Fault{Operation: "*", Code: "X", Skip: -1}),
		"ReadLag is -1s":                    {ReadLag: -time.Second},
		"Quotas.VPCs is -1":                 {Quotas: &cloudmock.Quotas{VPCs: -1}},
	} {
		cloud := cloudmock.New(options)
		_, err := ec2.NewFromConfig(cloud.Config()).DescribeVpcs(ctx, nil)
		if code(nil, err) != "InvalidMockOptions" || !strings.Contains(err.Error(), want) || len(cloud.Calls()) != 1 {
			t.Errorf("got %v after %d attempts, want one refusal with %q", err, len(cloud.Calls()), want)
		}
	}
}

package cloudmock_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/trueup/trueup/cloudmock"
)

func TestErrorsHaveTheSDKsTypes(t *testing.T) {
	a := newAccount()
	_, err := a.elb.DescribeTargetGroups(ctx, &elbv2.DescribeTargetGroupsInput{Names: []string{"absent"}})
	var notFound *types.TargetGroupNotFoundException
	var response *awshttp.ResponseError
	if !errors.As(err, &notFound) || !errors.As(err, &response) {
		t.Fatalf("got %v, want a TargetGroupNotFoundException in a ResponseError", err)
	}
	equal(t, "message", notFound.ErrorMessage(), "One or more target groups not found")
	equal(t, "status", response.HTTPStatusCode(), 400)
	equal(t, "length of the request ID", len(response.ServiceRequestID()), 36)

	_, err = a.ec2.DeleteVpc(ctx, &ec2.DeleteVpcInput{VpcId: &a.vpc, DryRun: aws.Bool(true)})
	var generic *smithy.GenericAPIError
	if !errors.As(err, &generic) || !errors.As(err, &response) {
		t.Fatalf("got %v, want a GenericAPIError in a ResponseError", err)
	}
	equal(t, "code", generic.Code, "DryRunOperation")
	equal(t, "status", response.HTTPStatusCode(), 412)
	equal(t, "VPC after a dry run", *a.readVPC(a.vpc).VpcId, a.vpc)
}

func TestWhatIsNotModelledIsLoud(t *testing.T) {
	a := newAccount()
	a.ResetCalls()
	_, errOperation := a.ec2.DescribeKeyPairs(ctx, nil)
	_, errMember := a.ec2.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: str("10.1.0.0/16"), Ipv6IpamPoolId: str("ipam-pool-1")})
	for name, err := range map[string]error{"DescribeKeyPairs": errOperation, "Ipv6IpamPoolId": errMember} {
		var refusal smithy.APIError
		if !errors.As(err, &refusal) || refusal.ErrorCode() != "NotModelled" || !strings.Contains(refusal.ErrorMessage(), name) {
			t.Errorf("got %v, want NotModelled that names %s", err, name)
		}
	}
	equal(t, "attempts", len(a.Calls()), 2)
	equal(t, "VPCs", len(must(a.ec2.DescribeVpcs(ctx, nil)).Vpcs), 1)
}

func TestInputsRepliesAndCallsAreCopies(t *testing.T) {
	a := newAccount()
	a.ResetCalls()
	in := a.complete(groupInput{Protocol: "HTTP", Matcher: &types.Matcher{HttpCode: str("204")}, Tags: elbTags("k", "v")})
	created := must(a.elb.CreateTargetGroup(ctx, in)).TargetGroups[0]
	arn := *created.TargetGroupArn

	*in.Matcher.HttpCode, *in.Tags[0].Value = "input", "input"
	*created.Matcher.HttpCode = "reply"
	*a.readGroup(arn).Matcher.HttpCode, *a.groupTags(arn)[0].Value = "read", "read"
	*a.Calls()[0].Input.(*groupInput).Matcher.HttpCode = "call"

	equal(t, "matcher", *a.readGroup(arn).Matcher.HttpCode, "204")
	equal(t, "tags", a.groupTags(arn), elbTags("k", "v"))
	equal(t, "recorded matcher", *a.Calls()[0].Input.(*groupInput).Matcher.HttpCode, "204")
}

func TestCallsAreRecorded(t *testing.T) {
	a := newAccount()
	equal(t, "refusal", code(a.elb.DescribeTags(ctx, &elbv2.DescribeTagsInput{ResourceArns: []string{absentGroup}})), "TargetGroupNotFound")
	var invalidParams smithy.InvalidParamsError
	if _, err := a.ec2.DeleteVpc(ctx, nil); !errors.As(err, &invalidParams) {
		t.Errorf("got %v, want the SDK's own validation", err)
	}
	var got []string
	for _, call := range a.Calls() {
		got = append(got, fmt.Sprintf("%s %s %t %s", call.Service, call.Operation, call.Write, code(nil, call.Err)))
	}
	equal(t, "calls", got, []string{"ec2 CreateVpc true ", "elbv2 DescribeTags false TargetGroupNotFound"})
	a.ResetCalls()
	equal(t, "calls after a reset", len(a.Calls()), 0)
}

func TestRetryerResendsWhenMiddlewareLosesAReply(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cloud, lost := cloudmock.New(cloudmock.Options{}), false
		loseOnce := middleware.DeserializeMiddlewareFunc("lose", func(
			ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler,
		) (middleware.DeserializeOutput, middleware.Metadata, error) {
			out, metadata, err := next.HandleDeserialize(ctx, in)
			if !lost {
				lost = true
				return middleware.DeserializeOutput{}, metadata, &smithyhttp.RequestSendError{Err: errors.New("connection reset")}
			}
			return out, metadata, err
		})
		cfg := cloud.Config()
		cfg.APIOptions = append(cfg.APIOptions, func(s *middleware.Stack) error { return s.Deserialize.Add(loseOnce, middleware.After) })
		client := ec2.NewFromConfig(cfg)

		out := must(client.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: str("10.0.0.0/16")}))
		if id, _ := awsmiddleware.GetRequestIDMetadata(out.ResultMetadata); id == "" {
			t.Error("the reply has no request ID")
		}
		equal(t, "attempts", len(cloud.Calls()), 2)
		equal(t, "VPCs", len(must(client.DescribeVpcs(ctx, nil)).Vpcs), 2)
		err := ec2.NewVpcAvailableWaiter(client).Wait(ctx, &ec2.DescribeVpcsInput{VpcIds: []string{*out.Vpc.VpcId}}, time.Minute)
		equal(t, "waiter", err, nil)
	})
}

func TestCancelledCallDoesNothing(t *testing.T) {
	a := newAccount()
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := a.ec2.DeleteVpc(cancelled, &ec2.DeleteVpcInput{VpcId: &a.vpc}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
	equal(t, "VPC", *a.readVPC(a.vpc).VpcId, a.vpc)
}

func TestIDsFollowTheSeed(t *testing.T) {
	ids := func(seed int64, names ...string) map[string]string {
		a := accountWith(cloudmock.Options{Seed: seed})
		ids := map[string]string{"vpc": a.vpc}
		for _, name := range names {
			ids[name] = a.createGroup(groupInput{Name: &name, Protocol: "TCP"})
		}
		return ids
	}
	first := ids(1, "a", "b")
	equal(t, "IDs in another order of creation", ids(1, "b", "a"), first)
	if other := ids(2, "a"); other["vpc"] == first["vpc"] || other["a"] == first["a"] {
		t.Errorf("two seeds share IDs: %v and %v", first, other)
	}
}

func TestRegionAndAccount(t *testing.T) {
	a := accountWith(cloudmock.Options{Region: "cn-north-1", AccountID: "111122223333"})
	if arn := a.createGroup(groupInput{Protocol: "TCP"}); !strings.HasPrefix(arn, "arn:aws-cn:elasticloadbalancing:cn-north-1:111122223333:targetgroup/group/") {
		t.Errorf("got ARN %s", arn)
	}
	elsewhere := func(o *ec2.Options) { o.Region = "cn-northwest-1" }
	equal(t, "VPCs of another region", len(must(a.ec2.DescribeVpcs(ctx, nil, elsewhere)).Vpcs), 0)
}

func TestConcurrentWritesAreAllKept(t *testing.T) {
	const workers = 25
	a := newAccount()
	a.ResetCalls()
	var wg sync.WaitGroup
	for i := range workers {
		wg.Go(func() {
			key := fmt.Sprint("k", i)
			shared := a.createGroup(groupInput{Protocol: "TCP"})
			must(a.elb.AddTags(ctx, &elbv2.AddTagsInput{ResourceArns: []string{shared}, Tags: elbTags(key, "v")}))
			must(a.ec2.CreateTags(ctx, &ec2.CreateTagsInput{Resources: []string{a.vpc}, Tags: ec2Tags(key, "v")}))
			a.createGroup(groupInput{Name: &key, Protocol: "TCP"})
			a.listGroups()
			a.Calls()
		})
	}
	wg.Wait()
	equal(t, "calls", len(a.Calls()), 5*workers)
	groups := a.listGroups()
	equal(t, "groups", len(groups), workers+1)
	equal(t, "tags of the shared group", len(a.groupTags(groups[0])), workers)
	equal(t, "tags of the VPC", len(a.readVPC(a.vpc).Tags), workers)
}

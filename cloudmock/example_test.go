package cloudmock_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/smithy-go"

	"github.com/trueup/trueup/cloudmock"
)

// Like AWS, the mock will not turn a TCP health check into an HTTPS one unless
// the same call gives a path and a matcher.
func Example() {
	ctx := context.Background()
	cfg := cloudmock.New(cloudmock.Options{}).Config()
	elb := elbv2.NewFromConfig(cfg)

	vpc, err := ec2.NewFromConfig(cfg).CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: aws.String("10.0.0.0/16")})
	if err != nil {
		log.Fatal(err)
	}
	created, err := elb.CreateTargetGroup(ctx, &elbv2.CreateTargetGroupInput{
		Name: aws.String("api"), VpcId: vpc.Vpc.VpcId, Protocol: types.ProtocolEnumTcp, Port: aws.Int32(443),
	})
	if err != nil {
		log.Fatal(err)
	}

	_, err = elb.ModifyTargetGroup(ctx, &elbv2.ModifyTargetGroupInput{
		TargetGroupArn: created.TargetGroups[0].TargetGroupArn, HealthCheckProtocol: types.ProtocolEnumHttps,
	})
	var refusal smithy.APIError
	if errors.As(err, &refusal) {
		fmt.Println(refusal.ErrorCode())
		fmt.Println(refusal.ErrorMessage())
	}
	// Output:
	// ValidationError
	// Path and return code are required for layer 7 health checks.
}

func ExampleCloud_Calls() {
	mock := cloudmock.New(cloudmock.Options{})
	_, _ = ec2.NewFromConfig(mock.Config()).CreateVpc(context.Background(), &ec2.CreateVpcInput{CidrBlock: aws.String("10.0.0.0/8")})

	for _, call := range mock.Calls() {
		fmt.Println(call.Service, call.Operation, call.Err)
	}
	// Output:
	// ec2 CreateVpc api error InvalidVpc.Range: The CIDR '10.0.0.0/8' is invalid.
}

// Package awsinterfaces names the AWS calls that tasks make. The SDK's own clients satisfy the interfaces.
//
// Use [FromConfig], or fill in a [Cloud] with clients that you built yourself:
//
//	cloud := awsinterfaces.Cloud{EC2: myEC2, ELBV2: myELBV2}
//
// To watch or change some calls, embed the client in a struct and override those methods, passing the
// option functions on. An interface here never gains a method, so such a type keeps compiling.
package awsinterfaces

import (
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
)

// Cloud holds the clients for one account and region.
type Cloud struct {
	EC2   EC2
	ELBV2 ELBV2
}

// FromConfig returns a Cloud of the SDK's clients.
func FromConfig(cfg aws.Config) Cloud {
	return Cloud{EC2: ec2.NewFromConfig(cfg), ELBV2: elbv2.NewFromConfig(cfg)}
}

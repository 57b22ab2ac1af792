package cloudmock_test

import (
	"context"
	"errors"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/smithy-go"

	"github.com/trueup/trueup/cloudmock"
)

func TestIntercept(t *testing.T) {
	for _, tc := range []struct {
		name, cidr string
		fn         func(next func() error) error
		wantErr    string
		wantVPCs   int
	}{
		{"passes a reply on", "10.0.0.0/16", func(next func() error) error { return next() }, "", 1},
		{"passes a refusal on", "10.0.0.0/8", func(next func() error) error { return next() }, "InvalidVpc.Range", 0},
		{"refuses", "10.0.0.0/16", func(func() error) error {
			return &smithy.GenericAPIError{Code: "UnauthorizedOperation"}
		}, "UnauthorizedOperation", 0},
		{"loses each reply, and the SDK resends", "10.0.0.0/16", func(next func() error) error {
			return errors.Join(next(), syscall.ECONNRESET)
		}, "connection reset", 3},
		{"cannot invent a success", "10.0.0.0/16", func(func() error) error { return nil }, "NotModelled", 0},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				mock := cloudmock.New(cloudmock.Options{})
				client := ec2.NewFromConfig(mock.Config())
				remove := mock.Intercept(func(_ context.Context, call cloudmock.Call, next func() error) error {
					if call.Operation != "CreateVpc" || !call.Write {
						t.Errorf("intercepted %+v", call)
					}
					return tc.fn(next)
				})
				_, err := client.CreateVpc(t.Context(), &ec2.CreateVpcInput{CidrBlock: aws.String(tc.cidr)})
				if (err == nil) != (tc.wantErr == "") || err != nil && !strings.Contains(err.Error(), tc.wantErr) {
					t.Errorf("CreateVpc: %v, want %q", err, tc.wantErr)
				}
				remove()
				out, err := client.DescribeVpcs(t.Context(), &ec2.DescribeVpcsInput{})
				if err != nil {
					t.Fatal(err)
				}
				if len(out.Vpcs) != tc.wantVPCs {
					t.Errorf("the cloud holds %d VPCs, want %d", len(out.Vpcs), tc.wantVPCs)
				}
			})
		})
	}
}

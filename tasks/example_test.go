package tasks_test

import (
	"context"
	"fmt"
	"log"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/awsinterfaces"
	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
)

func Example() {
	ctx := context.Background()
	cloud := awsinterfaces.FromConfig(cloudmock.New(cloudmock.Options{}).Config())
	stack := tasks.NewStack("demo", cloud, fi.Options{})

	vpc := &tasks.VPC{Name: "main", CIDR: "172.20.0.0/16"}
	api := &tasks.TargetGroup{Name: "api", VPC: vpc, Protocol: types.ProtocolEnumTcp, Port: 443}
	if _, err := stack.Apply(ctx, vpc, api); err != nil {
		log.Fatal(err)
	}

	api.HealthCheckProtocol, api.HealthCheckPath = types.ProtocolEnumHttps, "/healthz"
	plan, err := stack.Plan(ctx, vpc, api)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(plan)
	// Output:
	// ~ update TargetGroup/api
	//     ~ HealthCheckProtocol: TCP -> HTTPS
	//     + HealthCheckPath: /healthz
	//     + Matcher: 200-399
	//
	// Plan: 1 to update.
}

// A bad description writes nothing, and all its problems come at once.
func Example_badInput() {
	cloud := awsinterfaces.FromConfig(cloudmock.New(cloudmock.Options{}).Config())
	vpc := &tasks.VPC{Name: "main", CIDR: "172.20.0/16"}
	api := &tasks.TargetGroup{Name: "api", VPC: vpc, Protocol: "tcp", Port: 70000, HealthCheckPath: "/healthz"}

	_, err := tasks.NewStack("demo", cloud, fi.Options{}).Apply(context.Background(), vpc, api)
	fmt.Println(err)
	// Output:
	// VPC/main: CIDR: "172.20.0/16" is not a CIDR block; write it like 10.0.0.0/16
	// TargetGroup/api: Port: 70000 is out of range; use 1 to 65535
	// TargetGroup/api: HealthCheckPath: a TCP check has no path; set HealthCheckProtocol to HTTP or HTTPS, or unset it
}

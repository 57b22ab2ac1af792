// Healthcheck changes a target group's check from TCP to HTTPS in place.
//
// An API server sits behind a TCP target group whose check only opens a connection, so traffic reaches
// servers that are not ready. AWS makes such a check HTTPS only if path and matcher come in the same call.
//
// It runs against the in-memory mock. With -aws it uses your AWS configuration instead, and deletes
// what it made before it ends.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/awsinterfaces"
	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
)

func main() {
	onAWS := flag.Bool("aws", false, "use your AWS account instead of the mock")
	flag.Parse()
	if err := start(*onAWS); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func start(onAWS bool) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	cfg := cloudmock.New(cloudmock.Options{}).Config()
	if onAWS {
		if cfg, err = config.LoadDefaultConfig(ctx); err != nil {
			return err
		}
	}
	return run(ctx, cfg, os.Stdout)
}

func run(ctx context.Context, cfg aws.Config, out io.Writer) (err error) {
	stack := tasks.NewStack("trueup-healthcheck", awsinterfaces.FromConfig(cfg), fi.Options{})
	defer func() {
		result, cleanupErr := stack.Destroy(context.WithoutCancel(ctx))
		if err = errors.Join(err, cleanupErr); cleanupErr == nil {
			fmt.Fprintf(out, "\n== Cleaned up %d resources\n", len(result.Steps))
		}
	}()

	vpc := &tasks.VPC{Name: "main", CIDR: "172.20.0.0/16"}
	api := &tasks.TargetGroup{
		Name: "api", VPC: vpc,
		Protocol: types.ProtocolEnumTcp, Port: 3988,
		Interval: 10 * time.Second, HealthyThreshold: 2, UnhealthyThreshold: 2,
	}
	apply := func(title string) (arn string, err error) {
		plan, err := stack.Plan(ctx, vpc, api)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(out, "== %s\n%s\n", title, plan)
		result, err := plan.Apply(ctx)
		return result.ID(api), err
	}

	before, err := apply("Create a VPC and a group with a TCP check")
	if err != nil {
		return err
	}
	api.HealthCheckProtocol, api.HealthCheckPath = types.ProtocolEnumHttps, "/healthz"
	after, err := apply("Check HTTPS on /healthz instead")
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Changed in place (same ARN): %t\n%s\n\n", before == after, after)

	api.Attributes = map[string]string{"deregistration_delay.timeout_seconds": "30"}
	if _, err := apply("Shorten the deregistration delay"); err != nil {
		return err
	}
	plan, err := stack.Plan(ctx, vpc, api)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "== Plan again\n%s", plan)
	return nil
}

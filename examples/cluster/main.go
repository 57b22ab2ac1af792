// Cluster builds a three-zone network with two load balancers on the in-memory mock, changes a port
// that is in use, and destroys everything.
package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/trueup/trueup/awsinterfaces"
	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/internal/clusterexample"
	"github.com/trueup/trueup/tasks"
)

func main() {
	if err := tour(context.Background(), cloudmock.New(cloudmock.Options{}).Config(), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func newStack(cfg aws.Config) *fi.Stack {
	return tasks.NewStack("cluster", awsinterfaces.FromConfig(cfg), fi.Options{AllowReplace: true, Prune: true})
}

func tour(ctx context.Context, cfg aws.Config, out io.Writer) error {
	stack := newStack(cfg)
	result, err := stack.Apply(ctx, clusterexample.Tasks(cfg.Region, 6443)...)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "== Created %d resources\n", len(result.Steps))
	for _, name := range []string{"api", "web"} {
		fmt.Fprintf(out, "%s: %s\n", name, result.Output(&tasks.LoadBalancer{Name: name}, tasks.OutputDNSName))
	}

	plan, err := stack.Plan(ctx, clusterexample.Tasks(cfg.Region, 8443)...)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "\n== Move the API servers to another port\n%s", plan)
	if _, err := plan.Apply(ctx); err != nil {
		return err
	}

	if result, err = stack.Destroy(ctx); err != nil {
		return err
	}
	fmt.Fprintf(out, "\n== Destroyed %d resources\n", len(result.Steps))
	return nil
}

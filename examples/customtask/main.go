// Customtask defines a task type of its own, a private DNS record, and manages it in one stack with the
// VPC that it refers to. It needs no AWS account: the VPC is in the mock and the record in memory.
//
// Read record.go for the type, and record_test.go for how the fitest suite checks it.
package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/trueup/trueup/awsinterfaces"
	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
)

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "customtask:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	zone := &Zone{}
	kind, err := recordKind(zone)
	if err != nil {
		return err
	}
	cloud := awsinterfaces.FromConfig(cloudmock.New(cloudmock.Options{}).Config())
	stack := tasks.NewStack("demo", cloud, fi.Options{AllowReplace: true}, kind)

	vpc := &tasks.VPC{Name: "main", CIDR: "10.0.0.0/16"}
	api := &Record{Name: "api", VPC: vpc, Host: "api.internal", Addresses: []string{"10.0.0.10"}}
	if _, err := stack.Apply(ctx, vpc, api); err != nil {
		return err
	}
	fmt.Printf("== Create a VPC and a record in it\n%v", zone)

	for _, step := range []struct {
		title  string
		change func()
	}{
		{"Add an address and shorten the TTL", func() { api.Addresses, api.TTL = []string{"10.0.0.10", "10.0.0.11"}, 30*time.Second }},
		{"Spell the host another way", func() { api.Host = "API.internal." }},
		{"Rename the host", func() { api.Host = "kube.internal" }},
	} {
		step.change()
		plan, err := stack.Plan(ctx, vpc, api)
		if err != nil {
			return err
		}
		if _, err := plan.Apply(ctx); err != nil {
			return err
		}
		fmt.Printf("\n== %s\n%v%v", step.title, plan, zone)
	}

	result, err := stack.Destroy(ctx)
	if err != nil {
		return err
	}
	fmt.Println("\n== Destroy")
	for _, step := range result.Steps {
		fmt.Printf("%s %v: %s\n", step.Action, step.Task, step.Outcome)
	}
	fmt.Printf("The zone has %d entries.\n", len(zone.Entries()))
	return nil
}

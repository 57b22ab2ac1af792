package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/trueup/trueup/awsinterfaces"
	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/fi/fitest"
	"github.com/trueup/trueup/tasks"
)

func newStack(t testing.TB, mock *cloudmock.Cloud, zone *Zone, opts fi.Options) *fi.Stack {
	kind, err := recordKind(zone)
	if err != nil {
		t.Fatal(err)
	}
	return tasks.NewStack("test", awsinterfaces.FromConfig(mock.Config()), opts, kind)
}

func TestRecord(t *testing.T) {
	fitest.Suite{New: func(t testing.TB, mock *cloudmock.Cloud, opts fi.Options) fitest.Fixture {
		zone := &Zone{}
		base := Record{
			Name: "api", VPC: &tasks.VPC{Name: "main", CIDR: "10.0.0.0/16"}, Host: "api.internal",
			Addresses: []string{"10.0.0.10"}, TTL: time.Minute, Tags: map[string]string{"team": "net"},
		}
		variant := func(change func(*Record)) fi.Task {
			r := base
			change(&r)
			return &r
		}
		return fitest.Fixture{
			Stack: newStack(t, mock, zone, opts),
			Task:  &base,
			Variants: []fi.Task{
				variant(func(r *Record) { r.VPC = &tasks.VPC{Name: "other", CIDR: "10.1.0.0/16"} }),
				variant(func(r *Record) { r.Host = "www.internal" }),
				variant(func(r *Record) { r.Addresses = []string{"10.0.0.12", "10.0.0.11"} }),
				variant(func(r *Record) { r.TTL = time.Hour }),
				variant(func(r *Record) { r.Tags = map[string]string{"owner": "ops"} }),
			},
			Drift: map[string]func(context.Context, string) error{
				"TTL":     func(_ context.Context, id string) error { return zone.Edit(id, func(e *Entry) { e.TTLSeconds = 1 }) },
				"deleted": func(_ context.Context, id string) error { zone.Delete(id); return nil },
			},
			Observe: func(ctx context.Context) (string, error) { return observe(ctx, mock, zone) },
		}
	}}.Run(t)
}

// observe prints every VPC and entry. A VPC goes by its CIDR, since IDs differ between clouds.
func observe(ctx context.Context, mock *cloudmock.Cloud, zone *Zone) (string, error) {
	out, err := ec2.NewFromConfig(mock.Config()).DescribeVpcs(ctx, &ec2.DescribeVpcsInput{})
	if err != nil {
		return "", err
	}
	var lines []string
	cidrs := map[string]string{}
	for _, vpc := range out.Vpcs {
		cidrs[*vpc.VpcId] = *vpc.CidrBlock
		lines = append(lines, "vpc "+*vpc.CidrBlock)
	}
	for _, e := range zone.Entries() {
		lines = append(lines, fmt.Sprintf("entry %s %s %v %d %v", cidrs[e.VPCID], e.Host, e.Addresses, e.TTLSeconds, e.Labels))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n"), nil
}

func TestBadRecordIsRefusedBeforeAnyCall(t *testing.T) {
	mock, zone := cloudmock.New(cloudmock.Options{}), &Zone{}
	bad := &Record{Name: "api", Host: "a b", Addresses: []string{"10.0.0"}, TTL: time.Millisecond}
	_, err := newStack(t, mock, zone, fi.Options{}).Apply(t.Context(), bad)
	for _, field := range []string{"VPC", "Host", "Addresses", "TTL"} {
		if err == nil || !strings.Contains(err.Error(), "Record/api: "+field+": ") {
			t.Errorf("the error does not name %s: %v", field, err)
		}
	}
	if len(mock.Calls()) > 0 || len(zone.Entries()) > 0 {
		t.Errorf("the refused apply made the calls %v and the entries %v", mock.Calls(), zone.Entries())
	}
}

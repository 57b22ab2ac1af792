package cases_test

import (
	"errors"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/cloudmock/internal/cases"
)

const fixtures = `vpc: [{call: ec2.CreateVpc, in: {CidrBlock: 10.0.0.0/16}, save: {vpc: Vpc.VpcId}}]`

func outcome(t *testing.T, steps string) string {
	files, err := cases.Load(fstest.MapFS{
		"_fixtures.yaml": {Data: []byte(fixtures)},
		"one.yaml":       {Data: []byte(`[{id: one, source: none, given: [vpc], steps: [` + steps + `]}]`)},
	})
	if err != nil {
		return "unreadable"
	}
	runner := cases.NewRunner(cloudmock.New(cloudmock.Options{}).Config())
	runner.Patience = time.Second
	switch err := runner.Run(t.Context(), files[0].Cases[0]); {
	case err == nil:
		return "agrees"
	case errors.As(err, new(*cases.Mismatch)):
		return "differs"
	}
	return "faulty"
}

func TestOutcomes(t *testing.T) {
	for steps, want := range map[string]string{
		`{call: ec2.DescribeVpcs, want: {"Vpcs[0].VpcId": "${vpc}", "length(Vpcs)": 1, NextToken: null}}`: "agrees",
		`{call: ec2.DescribeVpcs, in: {MaxResults: "1${n}"}, times: 2}`:                                   "agrees",
		`{call: ec2.CreateVpc, in: {CidrBlock: 10.0.0.0/16}, times: 2}, ` +
			`{call: ec2.DescribeVpcs, want: {"length(Vpcs)": 3}}`: "agrees",
		`{call: ec2.DeleteVpc, error: [Other, MissingParameter]}`:               "agrees",
		`{call: ec2.DeleteVpc, error: "*"}`:                                     "agrees",
		`{call: ec2.CreateFleet, error: "*"}`:                                   "differs",
		`{call: ec2.DeleteVpc, error: Other}`:                                   "differs",
		`{call: ec2.DeleteVpc}`:                                                 "differs",
		`{call: ec2.DescribeVpcs, error: "*"}`:                                  "differs",
		`{call: ec2.DescribeVpcs, want: {"length(Vpcs)": 2}, eventually: true}`: "differs",
		`{call: ec2.DescribeVpcs, want: {"Vpcs[0].VpcId": "~^subnet"}}`:         "differs",
		`{call: ec2.DescribeVpcs, want: {"Vpcs[0].IsDefault": null}}`:           "differs",
		`{call: ec2.DescribeVpcs, in: {Colour: red}, error: "*"}`:               "faulty",
		`{call: ec2.DeleteVpc, in: {VpcId: "${unsaved}"}, error: "*"}`:          "faulty",
		`{call: ec2.Fly}`:                     "unreadable",
		`{call: ec2.DescribeVpcs, wants: {}}`: "unreadable",
	} {
		synctest.Test(t, func(t *testing.T) {
			if got := outcome(t, steps); got != want {
				t.Errorf("%s: %s, want %s", steps, got, want)
			}
		})
	}
}

package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi/fitest"
	"github.com/trueup/trueup/internal/cloudtest"
	"github.com/trueup/trueup/internal/clusterexample"
)

func TestTourOnABadDay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts := cloudmock.AWSLimits()
		opts.Latency, opts.ReadLag, opts.Settle = 50*time.Millisecond, 20*time.Second, 2*time.Minute
		cfg := cloudmock.New(opts).Config()
		var out strings.Builder
		if err := tour(t.Context(), cfg, &out); err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{"Created 29", ".elb.us-east-1.amazonaws.com", "Port: 6443 -> 8443", "~ update Listener/api", "Destroyed 29"} {
			if !strings.Contains(out.String(), want) {
				t.Errorf("want %q in:\n%s", want, &out)
			}
		}
		if left, err := cloudtest.Dump(t.Context(), cfg); left != "" || err != nil {
			t.Errorf("left in the cloud: %s %v", left, err)
		}
	})
}

func TestNothingToChangeTakesAtMost30Calls(t *testing.T) {
	mock := cloudmock.New(cloudmock.Options{})
	stack, desired := newStack(mock.Config()), clusterexample.Tasks("us-east-1", 6443)
	fitest.RunTasks(t, stack, desired...)
	mock.ResetCalls()
	if _, err := stack.Apply(t.Context(), desired...); err != nil {
		t.Fatal(err)
	}
	calls := len(mock.Calls())
	if t.Log(calls, "calls"); calls > 30 {
		t.Error("want at most 30")
	}
}

package tasks_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
)

// BenchmarkGroups covers the engine, the tasks, the SDK and the mock together.
func BenchmarkGroups(b *testing.B) {
	for _, n := range []int{100, 1000, 10000} {
		desired := manyGroups(n, true)
		b.Run(fmt.Sprint("create/", n), func(b *testing.B) {
			calls := 0
			for b.Loop() {
				w := newWorld(b)
				must(w.stack(fi.Options{}).Apply(b.Context(), desired...))
				b.StopTimer()
				calls = len(w.mock.Calls())
				b.StartTimer()
			}
			b.ReportMetric(float64(calls), "calls/op")
		})
		b.Run(fmt.Sprint("unchanged/", n), func(b *testing.B) {
			w := newWorld(b)
			stack := w.stack(fi.Options{})
			must(stack.Apply(b.Context(), desired...))
			for b.Loop() {
				w.mock.ResetCalls()
				must(stack.Apply(b.Context(), desired...))
			}
			b.ReportMetric(float64(len(w.mock.Calls())), "calls/op")
		})
	}
}

// BenchmarkChainOfGroups makes security groups that each name the one before.
func BenchmarkChainOfGroups(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		vpc := mainVPC()
		desired := []fi.Task{vpc}
		var last *tasks.SecurityGroup
		for i := range n {
			group := &tasks.SecurityGroup{Name: fmt.Sprint(i), VPC: vpc}
			if last != nil {
				group.Ingress = []tasks.SecurityGroupRule{{Protocol: "all", Group: last}}
			}
			desired, last = append(desired, group), group
		}
		b.Run(fmt.Sprint("create-and-destroy/", n), func(b *testing.B) {
			for b.Loop() {
				stack := newWorld(b).stack(fi.Options{})
				must(stack.Apply(b.Context(), desired...))
				must(stack.Destroy(b.Context()))
			}
		})
	}
}

// BenchmarkLatency reports a run's time, on the real clock, as a multiple of the ideal: the longer of
// its critical path and its calls divided by the concurrency.
func BenchmarkLatency(b *testing.B) {
	const latency, concurrency = 50 * time.Millisecond, 8
	for _, c := range []struct {
		name   string
		groups int
		create bool
		path   int // the calls that each need the answer to the one before
	}{
		// List the groups; create the VPC and read it; create a group, read its tags, set its attribute, read that.
		{"create/1", 1, true, 7}, {"create/100", 100, true, 7}, {"create/1000", 1000, true, 7},
		// List the groups, read their tags, read an attribute.
		{"unchanged/1", 1, false, 3}, {"unchanged/100", 100, false, 3}, {"unchanged/1000", 1000, false, 3},
	} {
		b.Run(c.name, func(b *testing.B) {
			var took, ideal time.Duration
			for b.Loop() {
				w, desired := worldOf(b, cloudmock.New(cloudmock.Options{Latency: latency})), manyGroups(c.groups, true)
				if !c.create {
					resume := w.mock.SuspendFaults()
					w.run(desired...)
					resume()
				}
				w.mock.ResetCalls()
				start := time.Now()
				must(w.stack(fi.Options{Concurrency: concurrency}).Apply(b.Context(), desired...))
				took += time.Since(start)
				ideal += max(time.Duration(c.path)*latency, time.Duration(len(w.mock.Calls()))*latency/concurrency)
			}
			b.ReportMetric(took.Seconds()/ideal.Seconds(), "x-ideal")
		})
	}
}

package tasks_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/fi/fitest"
	"github.com/trueup/trueup/tasks"
)

// untilDone runs as a controller does, and returns the longest time that one run blocked.
func (w *world) untilDone(run func() (*fi.Result, error)) (longest time.Duration, rounds int) {
	w.Helper()
	for ; rounds < 200; rounds++ {
		start := time.Now()
		_, err := run()
		if longest = max(longest, time.Since(start)); err == nil {
			return longest, rounds
		}
		pending := errorAs[*fi.PendingError](w, err)
		equal(w, "retryable", fi.Retryable(err) && pending.RetryAfter <= 6*time.Minute, true)
		time.Sleep(pending.RetryAfter)
	}
	w.Fatal("it never finished")
	return longest, rounds
}

func TestNoWaitGetsThereWithoutBlocking(t *testing.T) {
	names := slices.Sorted(maps.Keys(stacks))
	for _, lag := range []time.Duration{0, 3 * time.Second} {
		bubble(t, cloudmock.Options{Settle: 2 * time.Minute, ReadLag: lag}, func(t *testing.T, w *world) {
			stack, pending := w.stack(fi.Options{AllowReplace: true, Prune: true, NoWait: true}), 0
			for _, name := range names {
				longest, rounds := w.untilDone(func() (*fi.Result, error) { return stack.Apply(t.Context(), stacks[name](newSite())...) })
				equal(t, fmt.Sprint(name, " blocked for ", longest), longest <= 15*lag, true)
				fitest.CheckNoChanges(t, stack, stacks[name](newSite())...)
				sameCloud(t, w.cloud().String(), undisturbed(t, stacks[name](newSite())...))
				pending += rounds
			}
			equal(t, "something was pending", pending > len(names), true)
			w.untilDone(func() (*fi.Result, error) { return stack.Destroy(t.Context()) })
			equal(t, "resources left", len(w.cloud()), 0)
		})
	}
}

func TestPendingSaysWhatAndWhen(t *testing.T) {
	bubble(t, cloudmock.Options{}, func(t *testing.T, w *world) {
		s := newSite()
		s.api.Targets = ips("10.0.1.10")
		w.up(s.tcp)
		s.api.Port = 9090
		stack := w.stack(fi.Options{AllowReplace: true, NoWait: true})
		for _, left := range []time.Duration{301 * time.Second, 201 * time.Second} {
			_, err := stack.Apply(t.Context(), all(s.tcp)...)
			contains(t, err, "TargetGroup/api", "to drain")
			equal(t, "come back in", errorAs[*fi.PendingError](t, err).RetryAfter, left)
			time.Sleep(100 * time.Second)
		}
	})
}

func TestErrorsSayWhetherARetryCanHelp(t *testing.T) {
	for code, want := range map[string]bool{"InternalError": true, "Throttling": true, "AccessDenied": false, "TooManyTargetGroups": false} {
		bubble(t, faults(cloudmock.Fault{Operation: "CreateTargetGroup", Code: code}), func(t *testing.T, w *world) {
			_, err := w.stack(fi.Options{}).Apply(t.Context(), manyGroups(1, false)...)
			equal(t, fmt.Sprint(err), err != nil && fi.Retryable(err) == want, true)
		})
	}
	equal(t, "a bad description", fi.Retryable(newWorld(t).refused(permissive, &tasks.VPC{Name: "main"})), false)
}

func TestManyStacksShareOneLimit(t *testing.T) {
	bubble(t, cloudmock.Options{}, func(t *testing.T, w *world) {
		start, opts := time.Now(), fi.Options{Limiter: rate.NewLimiter(5, 1)}
		var wg sync.WaitGroup
		for i := range 10 {
			wg.Go(func() { must(w.named(fmt.Sprint("stack-", i), opts).Apply(t.Context(), manyGroups(3, true)...)) })
		}
		wg.Wait()
		equal(t, "at most 5 calls a second in all", time.Since(start) >= time.Duration(len(w.mock.Calls())-2)*time.Second/5, true)
		equal(t, "groups", w.cloud().Count("TargetGroup"), 30)
	})
}

func TestEventsFollowEachStep(t *testing.T) {
	opts := faults(cloudmock.Fault{Operation: "CreateTargetGroup", Code: "AccessDenied"})
	opts.Settle = time.Minute
	bubble(t, opts, func(t *testing.T, w *world) {
		seen := map[string]string{}
		stack := w.stack(fi.Options{OnEvent: func(_ context.Context, e fi.Event) {
			seen[e.Task.Name] += fmt.Sprint(" ", e.Type, ":", e.Outcome, e.Elapsed.Truncate(time.Minute).Minutes())
		}})
		contains(t, errOf(stack.Apply(t.Context(), all(newSite().tcp)...)), "AccessDenied")
		equal(t, "a slow step", seen["main"], " planned:0 started:0 waiting:0 written:1 finished:done2")
		equal(t, "a failed step", seen["api"], " planned:0 started:0 finished:failed0")
		equal(t, "a skipped step", seen["tcp"], " planned:0 finished:skipped0")
	})
}

func TestPendingNamesTheCauseFirst(t *testing.T) {
	bubble(t, cloudmock.Options{Settle: time.Minute}, func(t *testing.T, w *world) {
		s := newSite()
		w.up(s.nlb)
		s.a.CIDR = "10.0.1.0/25" // the old subnet goes first, and the load balancer's interface lingers in it
		_, err := w.stack(fi.Options{AllowReplace: true, NoWait: true}).Apply(t.Context(), all(s.nlb)...)
		contains(t, errorAs[*fi.PendingError](t, err).Steps[0].Detail, "to be no longer in use")
	})
}

func TestLimiterThatGivesUpBeforeTheDeadlineIsWorthARetry(t *testing.T) {
	bubble(t, cloudmock.Options{}, func(t *testing.T, w *world) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := w.stack(fi.Options{Limiter: rate.NewLimiter(0.1, 1)}).Apply(ctx, mainVPC())
		equal(t, fmt.Sprint(err), fi.Retryable(err), true)
	})
}

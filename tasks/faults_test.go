package tasks_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/smithy-go"
	"golang.org/x/time/rate"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/fi/fitest"
	"github.com/trueup/trueup/tasks"
)

// bubble runs a test on a fake clock. It also fails if a goroutine outlives the test.
func bubble(t *testing.T, opts cloudmock.Options, test func(t *testing.T, w *world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(t, worldOf(t, cloudmock.New(opts))) })
}

func faults(list ...cloudmock.Fault) cloudmock.Options { return cloudmock.Options{Faults: list} }

// undisturbed returns the cloud that the tasks give on a good day.
func undisturbed(t *testing.T, desired ...fi.Task) string {
	w := newWorld(t)
	w.run(desired...)
	return w.cloud().String()
}

// crashAfter applies the tasks in a process that dies once the operation has taken effect.
func (w *world) crashAfter(operation string, desired ...fi.Task) (crashed bool) {
	return w.crashRun(func(call cloudmock.Call) bool { return call.Operation == operation }, w.applying(desired))
}

// crashAtWrite is crashAfter for the nth write.
func (w *world) crashAtWrite(n int, desired ...fi.Task) (crashed bool) {
	return w.crashRun(nthWrite(n), w.applying(desired))
}

func nthWrite(n int) func(cloudmock.Call) bool {
	var writes atomic.Int32
	return func(call cloudmock.Call) bool { return call.Write && int(writes.Add(1)) >= n }
}

func (w *world) applying(desired []fi.Task) func(context.Context) error {
	return func(ctx context.Context) error { return errOf(w.stack(permissive).Apply(ctx, desired...)) }
}

func (w *world) crashRun(fatal func(cloudmock.Call) bool, run func(context.Context) error) (crashed bool) {
	ctx, die := context.WithCancel(w.Context())
	defer die()
	defer w.mock.Intercept(func(_ context.Context, call cloudmock.Call, next func() error) error {
		if err := next(); !fatal(call) {
			return err
		}
		die()
		return context.Canceled
	})()
	return run(ctx) != nil
}

func TestCrashBeforeTheVPCsIDIsKnownLeavesOneVPC(t *testing.T) {
	w := newWorld(t)
	equal(t, "the first run crashed", w.crashAfter("CreateVpc", mainVPC()), true)
	equal(t, "owner, from the create call", w.cloud()[0].Stack(), "demo")
	for range 10 {
		w.crashAfter("CreateVpc", mainVPC())
	}
	equal(t, "writes", fmt.Sprint(w.writes()), "[CreateVpc]")
}

func TestLostRepliesLeaveNoDuplicate(t *testing.T) {
	first, second := manyGroups(3, true), manyGroups(2, false)
	second[0].(*tasks.VPC).AmazonIPv6, second[0].(*tasks.VPC).AdditionalCIDRs = true, []string{"10.1.0.0/16"}
	for _, lag := range []time.Duration{0, 30 * time.Second} {
		for skip := range 12 {
			opts := faults(cloudmock.Fault{Operation: "*", LoseReply: true, Skip: skip, Times: 1})
			opts.ReadLag = lag
			bubble(t, opts, func(t *testing.T, w *world) {
				w.run(first...)
				w.run(second...)
				equal(t, "cloud", w.cloud().String(), undisturbed(t, second...))
				equal(t, "creates", w.count("CreateVpc"), 1)
				equal(t, "associations", w.count("AssociateVpcCidrBlock"), 2)
			})
		}
	}
}

func TestCreateThatNeverArrivedIsSentAgain(t *testing.T) {
	bubble(t, faults(cloudmock.Fault{Operation: "CreateVpc", Code: "InternalError", Times: 1}), func(t *testing.T, w *world) {
		w.run(mainVPC())
		equal(t, "VPCs", w.cloud().Count("VPC"), 1)
	})
}

func TestApplyWaitsForItsOwnWritesToShow(t *testing.T) {
	bubble(t, cloudmock.Options{ReadLag: 30 * time.Second, Latency: 50 * time.Millisecond}, func(t *testing.T, w *world) {
		desired := manyGroups(50, true)
		w.run(desired...)
		equal(t, "creates", w.count("CreateVpc")+w.count("CreateTargetGroup"), 51)
		for _, task := range desired[1:] { // only replies vouch for these writes
			task.(*tasks.TargetGroup).Attributes[delay] = "31"
		}
		w.run(desired...)
		w.destroy()
		equal(t, "resources left", len(w.cloud()), 0)
	})
}

func TestFailedReadIsNeverTakenForAbsence(t *testing.T) {
	for _, operation := range []string{"DescribeVpcs", "DescribeVpcAttribute", "DescribeTargetGroups", "DescribeTags", "DescribeTargetGroupAttributes"} {
		bubble(t, cloudmock.Options{}, func(t *testing.T, w *world) {
			desired := manyGroups(2, true)
			w.run(desired...)
			w.refuse(operation, smithy.FaultServer, "InternalFailure", func() bool { return true })
			contains(t, w.refused(permissive, desired...), operation, "InternalFailure")
		})
	}
}

func (w *world) refuse(operation string, fault smithy.ErrorFault, code string, when func() bool) (remove func()) {
	return w.mock.Intercept(func(_ context.Context, call cloudmock.Call, next func() error) error {
		if (operation == "*" || call.Operation == operation) && when() {
			return &smithy.GenericAPIError{Code: code, Message: "as the test asks", Fault: fault}
		}
		return next()
	})
}

func TestOursIsOnTheLastPage(t *testing.T) {
	bubble(t, cloudmock.Options{PageSize: 100, EmptyPages: true}, func(t *testing.T, w *world) {
		other := w.foreignVPC("10.1.0.0/16")
		for i := range 329 {
			w.foreignGroup(fmt.Sprint("a-", i), other)
		}
		desired := manyGroups(1, false)
		w.run(desired...)

		pages := 0
		w.refuse("DescribeTargetGroups", smithy.FaultClient, "ValidationError", func() bool { pages++; return pages > 2 })
		contains(t, w.refused(permissive, desired...), "listing")
	})
}

func TestAmongThousandsOfOtherPeoplesGroups(t *testing.T) {
	bubble(t, cloudmock.Options{}, func(t *testing.T, w *world) {
		desired := manyGroups(10, true)
		vpc := w.run(desired...).ID(desired[0])
		for i := range 4990 {
			w.foreignGroup(fmt.Sprint("theirs-", i), vpc)
		}
		var calls atomic.Int32
		w.refuse("*", smithy.FaultClient, "Throttling", func() bool { return calls.Add(1)%3 == 0 })
		for want, opts := range map[int]fi.Options{10: {}, 5000: permissive} {
			w.mock.ResetCalls()
			must(w.stack(opts).Apply(t.Context(), desired...))
			equal(t, "writes", len(w.writes()), 0)
			read, total := map[string]bool{}, 0
			for _, call := range w.mock.Calls() {
				if in, ok := call.Input.(*elbv2.DescribeTagsInput); ok {
					equal(t, "at most 20 a call", len(in.ResourceArns) <= 20, true)
					for _, arn := range in.ResourceArns {
						read[arn] = true
						total++
					}
				}
			}
			equal(t, "groups whose tags were read", len(read), want)
			equal(t, "each of them once", total, want)
		}
	})
}

func TestCreatingUnderAWSsBuckets(t *testing.T) {
	for _, attributes := range []bool{false, true} {
		bubble(t, cloudmock.Options{Throttle: true, Latency: 20 * time.Millisecond}, func(t *testing.T, w *world) {
			start := time.Now()
			must(w.stack(fi.Options{}).Apply(t.Context(), manyGroups(200, attributes)...))
			took, writes, refused := time.Since(start), 200, 0
			if attributes {
				writes = 400
			}
			least := time.Duration(writes-20) * time.Second / 3
			for _, call := range w.mock.Calls() {
				if call.Err != nil {
					refused++
				}
			}
			served := len(w.mock.Calls()) - refused
			t.Logf("%d writes: %v, %.3f times the least; %d refused, %d served", writes, took, took.Seconds()/least.Seconds(), refused, served)
			equal(t, "within 1.25 times the least time", took >= least && took <= least*5/4, true)
			equal(t, "fewer refused than served", refused > 0 && refused < served, true)
		})
	}
}

func TestLongThrottlingOnlySlowsTheRun(t *testing.T) {
	bubble(t, cloudmock.Options{}, func(t *testing.T, w *world) {
		end := time.Now().Add(30 * time.Minute)
		w.refuse("*", smithy.FaultClient, "RequestLimitExceeded", func() bool { return time.Now().Before(end) })
		w.run(manyGroups(2, true)...)
		equal(t, "groups", w.cloud().Count("TargetGroup"), 2)
	})
}

func TestLimiterCapsOurShare(t *testing.T) {
	bubble(t, cloudmock.Options{Throttle: true}, func(t *testing.T, w *world) {
		start := time.Now()
		must(w.stack(fi.Options{Limiter: rate.NewLimiter(2, 1)}).Apply(t.Context(), manyGroups(50, true)...))
		calls := w.mock.Calls()
		equal(t, "at most 2 calls a second", time.Since(start) >= time.Duration(len(calls)-1)*time.Second/2, true)
		for _, call := range calls {
			check(call.Err)
		}
	})
}

func TestTwoAppliesAtOnceAreTidiedByTheNext(t *testing.T) {
	bubble(t, cloudmock.Options{Latency: 50 * time.Millisecond}, func(t *testing.T, w *world) {
		desired, stack := manyGroups(5, true), w.stack(fi.Options{})
		var wg sync.WaitGroup
		for range 2 {
			wg.Go(func() { must(stack.Apply(t.Context(), desired...)) })
		}
		wg.Wait()
		equal(t, "VPCs before", w.cloud().Count("VPC"), 2)
		fitest.RunTasks(t, stack, desired...)
		equal(t, "cloud", w.cloud().String(), undisturbed(t, desired...))
	})
}

func TestCreateAnsweredWithAStrangersGroupWritesNothingToIt(t *testing.T) {
	bubble(t, cloudmock.Options{}, func(t *testing.T, w *world) {
		var theirs string
		w.mock.Intercept(func(ctx context.Context, call cloudmock.Call, next func() error) error {
			if in, ok := call.Input.(*elbv2.CreateTargetGroupInput); ok && in.Tags != nil {
				in.Tags = nil
				theirs = aws.ToString(must(w.elb.CreateTargetGroup(ctx, in)).TargetGroups[0].TargetGroupArn)
			}
			return next()
		})
		_, err := w.stack(permissive).Apply(t.Context(), manyGroups(1, true)...)
		equal(t, "in the way", errorAs[*fi.ConflictError](t, err).ID, theirs)
		equal(t, "their attribute", w.attribute(theirs, delay), "300")
		equal(t, "their tags", len(w.tags(theirs)), 0)
	})
}

func TestCancelledRunEndsAtOnceAndSaysWhatWasDone(t *testing.T) {
	for _, opts := range []cloudmock.Options{{Latency: time.Second}, {Throttle: true}, {ReadLag: 4 * time.Second}} {
		bubble(t, opts, func(t *testing.T, w *world) {
			const limit = 7500 * time.Millisecond
			ctx, cancel := context.WithTimeout(t.Context(), limit)
			defer cancel()
			start, desired := time.Now(), manyGroups(100, true)
			result, err := w.stack(fi.Options{}).Apply(ctx, desired...)
			equal(t, "cause", errors.Is(err, context.DeadlineExceeded), true)
			equal(t, "time taken", time.Since(start), limit)
			equal(t, "the VPC", result.Steps[0].Outcome, fi.OutcomeDone)
			equal(t, "the last group", result.Steps[100].Outcome != fi.OutcomeDone, true)
			contains(t, result.ID(desired[0]), "vpc-")
		})
	}
}

func TestPermanentErrorFailsAtOnce(t *testing.T) {
	bubble(t, cloudmock.AWSLimits(), func(t *testing.T, w *world) {
		for range 5 {
			w.foreignVPC("10.0.0.0/16")
		}
		start := time.Now()
		result, err := w.stack(fi.Options{}).Apply(t.Context(), manyGroups(1, false)...)
		equal(t, "code", errorAs[smithy.APIError](t, err).ErrorCode(), "VpcLimitExceeded")
		contains(t, err, "VPC/main", errorAs[smithy.APIError](t, err).ErrorMessage())
		equal(t, "time taken", time.Since(start), 0)
		equal(t, "the group", result.Steps[1].Outcome, fi.OutcomeSkipped)
	})
}

func TestEveryWaitHasABoundAndAName(t *testing.T) {
	for what, opts := range map[string]cloudmock.Options{
		"to appear in reads":           {ReadLag: time.Hour},
		"to be ready":                  {Settle: time.Hour},
		"to stop throttling CreateVpc": faults(cloudmock.Fault{Operation: "CreateVpc", Code: "RequestLimitExceeded"}),
		"to be no longer in use":       faults(cloudmock.Fault{Operation: "DeleteVpc", Code: "DependencyViolation"}),
	} {
		bubble(t, opts, func(t *testing.T, w *world) {
			stack := w.stack(fi.Options{})
			_, err := stack.Apply(t.Context(), mainVPC())
			if err == nil {
				_, err = stack.Destroy(t.Context())
			}
			contains(t, errorAs[*fi.TimeoutError](t, err).What, what)
		})
	}
}

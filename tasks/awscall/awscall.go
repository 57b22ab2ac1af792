// Package awscall sends AWS calls for task types. It takes the method of any aws-sdk-go-v2 client:
//
//	out, err := awscall.Do(ctx, client.DescribeVpcs, &ec2.DescribeVpcsInput{})
//
// The client's own retryer is switched off for these calls, because it would resend a create whose reply
// was lost. In its place:
//
//   - A throttled call is sent again for up to an hour, and the run slows down to the rate that AWS documents.
//   - "Not found" is not believed of a resource that the run has just created.
//   - After a broken connection or a server error, [Do] and [Write] try up to 7 times, and [Once] does not.
//   - Any other error is returned at once.
package awscall

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"k8s.io/klog/v2"

	"github.com/trueup/trueup/internal/flow"
)

const (
	maxAttempts   = 7
	maxThrottling = time.Hour
	longestPause  = 5 * time.Second
)

// Do sends a call that can be repeated safely: a read, or a write with the same effect the second time.
func Do[In, Out, Opt any](ctx context.Context, method func(context.Context, *In, ...func(*Opt)) (*Out, error), in *In) (*Out, error) {
	out, _, err := send(ctx, method, in, maxAttempts)
	return out, err
}

// Write sends a call that AWS refuses once it has taken effect, such as attaching a gateway. If the reply
// is lost and the repeat is refused, it returns nil, and reading back decides whether the write took.
func Write[In, Out, Opt any](ctx context.Context, method func(context.Context, *In, ...func(*Opt)) (*Out, error), in *In) error {
	_, lost, err := send(ctx, method, in, maxAttempts)
	if ctx.Err() != nil {
		return err // the code in it may be that of the lost attempt
	}
	if lost && flow.Code(err) != "" && !flow.Uncertain(err) && !flow.Denied(err) && !flow.InUse(err) && !flow.Throttled(err) {
		klog.FromContext(ctx).V(1).Info("Taking a refused repeat as a sign that the first call worked", "err", err)
		return nil
	}
	return err
}

// Once sends a call that must not be repeated blindly, such as a create without a client token.
// If a Create function returns its error, the engine looks for the resource before it tries again.
func Once[In, Out, Opt any](ctx context.Context, method func(context.Context, *In, ...func(*Opt)) (*Out, error), in *In) (*Out, error) {
	out, _, err := send(ctx, method, in, 1)
	return out, err
}

// send also reports whether an attempt had an unknown outcome.
func send[In, Out, Opt any](ctx context.Context, method func(context.Context, *In, ...func(*Opt)) (*Out, error), in *In, attempts int) (*Out, bool, error) {
	var (
		env      = flow.From(ctx)
		op       = operationOf(reflect.TypeFor[In]())
		pacer    = env.Pacer(op.bucket())
		start    = time.Now()
		failures int
	)
	for round := 0; ; round++ {
		if err := pacer.Wait(ctx); err != nil {
			return nil, failures > 0, fmt.Errorf("%s: %w", op.name, err)
		}
		if env.Limit != nil {
			if err := env.Limit(ctx); err != nil {
				if _, bounded := ctx.Deadline(); bounded && ctx.Err() == nil { // a limiter may give up ahead of the deadline
					err = fmt.Errorf("%w (%w)", err, context.DeadlineExceeded)
				}
				return nil, failures > 0, fmt.Errorf("%s: waiting for the rate limiter: %w", op.name, err)
			}
		}
		out, err := method(ctx, in, withoutRetries[Opt])
		pause := flow.Backoff(round, longestPause)
		switch {
		case err == nil:
			pacer.Served()
			return out, failures > 0, nil
		case ctx.Err() != nil:
			return nil, failures > 0, err
		case flow.Throttled(err):
			if time.Since(start) > maxThrottling {
				return nil, failures > 0, &flow.TimeoutError{What: "AWS to stop throttling " + op.name, After: maxThrottling, Last: err}
			}
			pacer.Throttled()
		case flow.Uncertain(err):
			pause = flow.Backoff(failures, longestPause)
			if failures++; failures >= attempts {
				return nil, true, err
			}
		case flow.Skewed(err) && round < 2:
			// The client has corrected its clock from the reply.
		case op.notYetVisible(env, reflect.ValueOf(in), err):
			env.SawLag()
		default:
			return nil, failures > 0, err
		}
		klog.FromContext(ctx).V(3).Info("Trying again", "call", op.name, "pause", pause, "err", err)
		if stop := flow.Pause(ctx, pause); stop != nil {
			return nil, failures > 0, fmt.Errorf("%w, after %w", stop, err)
		}
	}
}

// withoutRetries switches off the retryer in the Options of any service's client.
func withoutRetries[Opt any](options *Opt) {
	if v := reflect.ValueOf(options).Elem(); v.Kind() == reflect.Struct {
		if retryer := v.FieldByName("Retryer"); retryer.IsValid() && retryer.Type() == reflect.TypeFor[aws.Retryer]() {
			retryer.Set(reflect.ValueOf(aws.NopRetryer{}))
		}
	}
}

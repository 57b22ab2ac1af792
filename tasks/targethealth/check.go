package targethealth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
)

const (
	defaultReadTimeout = 30 * time.Second
	mostCallsInFlight  = 8
)

// Check reads the health of the group with this ARN, with one call for each group and no retries.
//
// Bad health is no error: look at [Report.OK]. The error is for bad input and for groups that could
// not be read, and then the report is not OK either.
func Check(ctx context.Context, client Client, arn string, opts Options) (Report, error) {
	q, err := newQuery(client, arn, opts)
	if err != nil {
		return Report{Why: err.Error()}, err
	}
	return q.read(ctx)
}

func (q query) readTimeout() time.Duration { return cmp.Or(q.opts.ReadTimeout, defaultReadTimeout) }

func (q query) read(ctx context.Context) (Report, error) {
	start := time.Now()
	ctx, cancel := context.WithTimeout(ctx, q.readTimeout())
	defer cancel()

	groups := make([]Group, len(q.arns))
	slots := make(chan struct{}, mostCallsInFlight)
	var calls sync.WaitGroup
	for i, arn := range q.arns {
		slots <- struct{}{}
		calls.Go(func() {
			groups[i] = q.readGroup(ctx, arn)
			<-slots
		})
	}
	calls.Wait()

	var errs []error
	for _, g := range groups {
		if g.err != nil {
			errs = append(errs, fmt.Errorf("reading the health of %s: %w", g.ARN, g.err))
		}
	}
	return newReport(start, groups), errors.Join(errs...)
}

func (q query) readGroup(ctx context.Context, arn string) Group {
	out, err := q.describe(ctx, arn)
	if err != nil {
		return Group{ARN: arn, Why: "health is unknown: " + err.Error(), Needed: q.opts.needed(0), Targets: []Target{}, err: err}
	}
	return judge(arn, out.TargetHealthDescriptions, q.opts)
}

func (q query) describe(ctx context.Context, arn string) (*elbv2.DescribeTargetHealthOutput, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	out, err := q.client.DescribeTargetHealth(ctx, &elbv2.DescribeTargetHealthInput{TargetGroupArn: &arn}, withoutRetries)
	switch {
	case err != nil:
		return nil, err
	case ctx.Err() != nil:
		return nil, fmt.Errorf("the answer came too late: %w", ctx.Err())
	case out == nil:
		return nil, errors.New("the client returned neither an answer nor an error")
	}
	return out, nil
}

// withoutRetries keeps a throttled call from turning into several slow ones.
func withoutRetries(o *elbv2.Options) { o.Retryer = aws.NopRetryer{} }

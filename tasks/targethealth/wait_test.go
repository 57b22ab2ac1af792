package targethealth_test

import (
	"context"
	"errors"
	"io"
	"testing"
	"time"

	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks/targethealth"
)

func failedWait(ctx context.Context, t *testing.T, s *site, arn string, opts options, after time.Duration) *targethealth.WaitError {
	t.Helper()
	start := time.Now()
	report, err := targethealth.Wait(ctx, s.client, arn, opts)
	var failure *targethealth.WaitError
	if report.OK || !errors.As(err, &failure) || time.Since(start) != after {
		t.Fatalf("got %v after %v, want a WaitError after %v", err, time.Since(start), after)
	}
	return failure
}

func TestWaitOnAGroupThatNothingUsesFailsAtOnce(t *testing.T) {
	for _, states := range []string{"", "h", "hhh"} {
		onSite(t, func(t *testing.T, s *site) {
			s.fill(s.idle, states)
			for _, opts := range []options{{}, {Expect: 3}, {AtLeast: 1}, {Majority: true, Expect: 5}} {
				err := failedWait(t.Context(), t, s, s.idle, opts, 0)
				contains(t, err.Err.Error(), "Target.NotInUse")
				if !errors.Is(err, targethealth.ErrNotChecked) {
					t.Error(err)
				}
			}
			contains(t, failedWait(t.Context(), t, s, s.api, options{Also: []string{s.idle}}, 0).Err.Error(), s.idle)
		})
	}
}

func TestWaitOutlastsMissingTargetsAndPassingErrors(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		go func() {
			time.Sleep(time.Minute)
			broken := func(context.Context) error { return io.ErrUnexpectedEOF }
			for _, trouble := range []func(context.Context) error{refuse("Throttling"), refuse("InternalFailure"), broken, hang} {
				restore := s.disturb(trouble)
				time.Sleep(time.Minute)
				restore()
			}
			s.fill(s.api, "hh")
			s.register(s.api, 12, true)
		}()
		report, err := targethealth.Wait(t.Context(), s.client, s.api, options{Expect: 3})
		if err != nil || !report.OK || report.Groups[0].Healthy != 3 {
			t.Errorf("got %+v, %v", report, err)
		}
	})
}

func TestWaitEndsAndSaysWhatItLastSaw(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		s.fill(s.api, "hu")
		const seen = "10.0.0.11:80 is unhealthy"
		err := failedWait(t.Context(), t, s, s.api, options{}, 10*time.Minute)
		contains(t, err.Error(), seen)
		if !errors.As(err, new(*fi.TimeoutError)) || err.Last.Groups[0].Healthy != 1 {
			t.Errorf("got %+v", err)
		}

		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(7*time.Second, cancel)
		if err := failedWait(ctx, t, s, s.api, options{}, 7*time.Second); !errors.Is(err, context.Canceled) || errors.As(err, new(*fi.TimeoutError)) {
			t.Error(err)
		}
		contains(t, failedWait(ctx, t, s, s.api, options{}, 0).Error(), "canceled")

		time.AfterFunc(7*time.Second, func() { s.disturb(refuse("Throttling")) })
		err = failedWait(t.Context(), t, s, s.api, options{Timeout: time.Minute}, time.Minute)
		contains(t, err.Error(), seen)
		contains(t, err.Error(), "Throttling")

		s.disturb(hang)
		contains(t, failedWait(t.Context(), t, s, s.api, options{Timeout: time.Second}, time.Second).Error(), "gave up after 1s")

		s.disturb(refuse("AccessDenied"))
		contains(t, failedWait(t.Context(), t, s, s.api, options{}, 0).Error(), "AccessDenied")
	})
}

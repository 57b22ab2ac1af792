package targethealth_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/tasks/targethealth"
)

const open, shut = http.StatusOK, http.StatusServiceUnavailable

func TestGateIsShutWhileTheGroupIsEmptyOrShort(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		contains(t, probe(t.Context(), t, targethealth.NewGate(s.client, s.api, options{}), shut).Why, "empty")
		gate := targethealth.NewGate(s.client, s.api, options{Expect: 3})
		contains(t, probe(t.Context(), t, gate, shut).Why, "empty")
		s.fill(s.api, "hh")
		contains(t, probe(t.Context(), t, gate, shut).Why, "only 2 of 3")
		s.fill(s.api, "hhh")
		probe(t.Context(), t, gate, open)

		s.mock.SetTargetHealth(address(11), 80, false)
		time.Sleep(time.Minute)
		got := probe(t.Context(), t, gate, shut).Groups[0].Targets
		if got[0].State != "healthy" || got[1].ID != address(11) || got[1].State != "unhealthy" || got[1].Reason == "" {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAThousandProbesShareOneCall(t *testing.T) {
	for name, c := range map[string]struct {
		aws    func(context.Context) error
		want   int
		within time.Duration
	}{
		"quick":     {func(context.Context) error { return nil }, open, 0},
		"slow":      {func(context.Context) error { time.Sleep(1500 * time.Millisecond); return nil }, open, 1500 * time.Millisecond},
		"throttled": {refuse("Throttling"), shut, 0},
		"hanging":   {hang, shut, 2 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			onSite(t, func(t *testing.T, s *site) {
				s.fill(s.api, "hhh")
				var calls atomic.Int32
				s.disturb(func(ctx context.Context) error { calls.Add(1); return c.aws(ctx) })
				gate := targethealth.NewGate(s.client, s.api, options{Expect: 3})
				var probes sync.WaitGroup
				for i := range 1000 {
					probes.Go(func() {
						time.Sleep(time.Duration(i/2) * time.Millisecond)
						start := time.Now()
						probe(t.Context(), t, gate, c.want)
						if waited := time.Since(start); waited > c.within {
							t.Errorf("a probe waited %v", waited)
						}
					})
				}
				probes.Wait()
				if calls.Load() != 1 {
					t.Errorf("%d calls", calls.Load())
				}
			})
		})
	}
}

func TestAnOldAnswerNeverHidesAFailure(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		s.fill(s.api, "h")
		gate := targethealth.NewGate(s.client, s.api, options{})
		probe(t.Context(), t, gate, open)
		restore := s.disturb(refuse("AccessDenied"))
		time.Sleep(time.Second)
		contains(t, probe(t.Context(), t, gate, shut).Why, "AccessDenied")
		restore()
		time.Sleep(time.Second)
		probe(t.Context(), t, gate, open)
	})
}

func TestALateAnswerIsNotOK(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		s.fill(s.api, "h")
		s.mock.Intercept(func(_ context.Context, _ cloudmock.Call, next func() error) error {
			defer time.Sleep(time.Minute) // deaf to the context
			return next()
		})
		gate := targethealth.NewGate(s.client, s.api, options{Interval: time.Hour})
		contains(t, probe(t.Context(), t, gate, shut).Why, "did not answer within 2s")
		time.Sleep(time.Minute)
		probe(t.Context(), t, gate, shut)
	})
}

func TestAProbeThatGivesUpFailsNoOther(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		s.fill(s.api, "h")
		s.disturb(func(ctx context.Context) error { time.Sleep(time.Second); return ctx.Err() })
		gate := targethealth.NewGate(s.client, s.api, options{})
		impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		go func() { contains(t, probe(impatient, t, gate, shut).Why, "gave up") }()
		synctest.Wait()
		probe(t.Context(), t, gate, open)
	})
}

func TestHeadHasTheHeadersOfGetAndNoBody(t *testing.T) {
	for states, want := range map[string]int{"h": open, "u": shut} {
		onSite(t, func(t *testing.T, s *site) {
			s.fill(s.api, states)
			gate := targethealth.NewGate(s.client, s.api, options{})
			get, head := httptest.NewRecorder(), httptest.NewRecorder()
			gate.ServeHTTP(get, httptest.NewRequest(http.MethodGet, "/", nil))
			gate.ServeHTTP(head, httptest.NewRequest(http.MethodHead, "/", nil))
			if head.Code != want || head.Body.Len() != 0 {
				t.Errorf("HEAD got %d %q", head.Code, head.Body)
			}
			for key, value := range map[string]string{
				"Cache-Control": "no-store", "Content-Type": "application/json", "Content-Length": strconv.Itoa(get.Body.Len()),
			} {
				if get.Header().Get(key) != value || head.Header().Get(key) != value {
					t.Errorf("want %s: %s in %v and %v", key, value, get.Header(), head.Header())
				}
			}
		})
	}
}

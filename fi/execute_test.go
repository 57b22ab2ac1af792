package fi_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/trueup/trueup/fi"
)

func TestFailureStopsOnlyDependants(t *testing.T) {
	inWorld(t, permissive, func(w *world) {
		w.fail("create net", apiError("Broken"))
		net := &Net{Name: "n"}
		result, err := w.try(net, &Box{Name: "held", Net: net}, &Box{Name: "free"})
		equal(w, errors.Is(err, apiError("Broken")), true)
		equal(w, fmt.Sprint(each(result.Steps, func(s fi.StepResult) string { return string(s.Outcome) + ":" + s.Detail })),
			"[failed: skipped:it waits for Net/n done:]")
		w.wrote("create box free")
	})
}

func TestConcurrencyIsBoundedAndUsed(t *testing.T) {
	inWorld(t, fi.Options{Concurrency: 3}, func(w *world) {
		w.latency = time.Second
		var tasks list
		for i := range 45 {
			tasks = append(tasks, &Box{Name: fmt.Sprint(i), Attrs: kv{"speed": "2"}}, &Net{Name: fmt.Sprint(i)})
		}
		w.apply(tasks...)
		equal(w, w.peak, 3)
	})
}

func TestNoWaves(t *testing.T) {
	inWorld(t, permissive, func(w *world) {
		w.before = func(call string) error {
			if call == "create net slow" {
				time.Sleep(time.Minute)
			}
			return nil
		}
		w.apply(append(served("a", "a", ""), &Net{Name: "slow"})...)
		w.wrote("create net n", "create box b", "create door d", "create net slow")
	})
}

func TestWriteThatDoesNotTake(t *testing.T) {
	for call, field := range map[string]string{"size": "Size: 1 -> 2", "attrs": "Attrs[color]", "untag": "Tags[a]", "delete": "still there"} {
		inWorld(t, permissive, func(w *world) {
			w.apply(&Box{Name: "b", Size: "1", Attrs: kv{"color": "red"}, Tags: kv{"a": "1"}}, &Net{Name: "n"})
			w.fail(call, errDropped)
			box := &Box{Name: "b", Size: "2"}
			fails[*fi.NotConvergedError](w, list{box}, field)
			w.before = nil
			r := w.records[w.apply(box).ID(box)]
			equal(w, r.size+r.attrs["color"]+r.tags["a"], "2grey")
		})
	}
}

func TestWaitsAreBounded(t *testing.T) {
	inWorld(t, permissive, func(w *world) {
		w.startup = time.Hour
		fails[*fi.TimeoutError](w, list{&Net{Name: "n"}}, "net-1 to be ready")
		w.records["net-1"].busy = true
		fails[*fi.TimeoutError](w, list{&Box{Name: "b"}}, "DependencyViolation")
	})
}

func TestFailedResourceIsReplaced(t *testing.T) {
	inWorld(t, permissive, func(w *world) {
		w.apply(&Net{Name: "n"})
		w.records["net-1"].failed = true
		w.apply(&Net{Name: "n"})
		w.wrote("create net n", "delete net n")
	})
}

func TestPanicsBecomeErrors(t *testing.T) {
	for _, sabotage := range []func(*world){
		func(w *world) { w.net.Prepare = func(*Net, *fi.Problems) { panic("boom") } },
		func(w *world) { w.net.Relations = func(*Net) fi.Relations { panic("boom") } },
		func(w *world) {
			w.net.List = func(context.Context, fi.Query) ([]fi.Resource[Net], error) { panic("boom") }
		},
		func(w *world) {
			w.net.Create = func(context.Context, *Net, kv) (fi.Resource[Net], error) { panic("boom") }
		},
		func(w *world) {
			fields := w.net.Fields
			w.net.Fields = func(r *fi.Rules[Net], t *Net) {
				fields(r, t)
				r.Part(&t.Size, "unit", func(_, _ *Net) { panic("boom") })
			}
		},
	} {
		inWorld(t, permissive, func(w *world) {
			sabotage(w)
			_, err := w.try(&Net{Name: "n", IgnoreFields: []string{"Size.unit"}})
			w.mentions(fmt.Sprint(err), "panic", "boom")
		})
	}
}

package fi_test

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"testing"

	"github.com/trueup/trueup/fi"
)

func TestAllProblemsAreReportedTogetherBeforeAnyCall(t *testing.T) {
	inWorld(t, permissive, func(w *world) {
		w.before = func(call string) error { t.Error("called", call); return nil }
		net := &Net{Name: "n"}
		tasks := list{
			nil, (*Net)(nil), net, &Net{Name: " n "},
			&Box{Name: "stray", Net: &Net{Name: "unlisted"}},
			&Box{Name: "big", Size: "huge", Tags: kv{"AWS:x": ""}, IgnoreFields: []string{"Nope"}},
			&Net{Name: "bad\x1b", Lifecycle: 9, Adopt: true, TagPolicy: 7},
			&Door{Name: "a", Net: net, Port: 1, Boxes: []*Box{nil}}, &Door{Name: "b", Net: net, Port: 1},
		}
		refused[*fi.GraphError](w, tasks, "task 1 of 9 is nil", "task 2 of 9 is nil", "duplicate task Net/n",
			"Box/stray: Net refers to Net/unlisted", "Door/a: Boxes holds a nil task")
		refused[*fi.FieldError](w, tasks, "Box/big: Size: is too large; use a smaller one", `"AWS:x" is reserved`, `"Nope" names nothing`,
			`Net/"bad\x1b": Name`, "9 is not a lifecycle", "Adopt is set but", "7 is not a policy", "port 1 of Net/n is also claimed by Door/a")
		refused[*fi.GraphError](w, nil, "empty")
	})
}

func TestCycleNamesItsTasks(t *testing.T) {
	inWorld(t, permissive, func(w *world) {
		w.net.Fields = func(r *fi.Rules[Net], t *Net) {
			r.Replace(&t.Zone, &t.Size, &t.Routes, &t.RoutePolicy, &t.Peers, &t.Gives, &t.Needs)
		}
		a := &Net{Name: "a"}
		b := &Net{Name: "b", Peers: []*Net{a}}
		a.Peers = []*Net{b}
		_, err := w.try(a, b, &Box{Name: "c", Net: a})
		var cycle *fi.GraphError
		if !errors.As(err, &cycle) {
			w.t.Fatalf("got %v", err)
		}
		equal(w, fmt.Sprint(cycle.Tasks), "[Net/a Net/b]")
	})
}

func TestTasksAreNotModifiedAndCanBeShared(t *testing.T) {
	build := func() list {
		net := &Net{Name: " n ", Routes: []string{"b", "a"}, Tags: kv{"k": "v"}}
		box := &Box{Name: "b", Net: net, Zone: "EAST", Attrs: kv{"color": " red "}}
		return list{&Door{Name: "d", Net: net, Port: 1, Boxes: []*Box{box}}, box, net}
	}
	inWorld(t, permissive, func(w *world) {
		tasks, stack := build(), w.stack()
		w.apply(tasks...)
		var wg sync.WaitGroup
		for range 4 {
			for _, s := range []*fi.Stack{stack, newWorld(w.t, permissive).stack()} {
				wg.Go(func() {
					if _, err := s.Apply(w.t.Context(), tasks...); err != nil {
						t.Error(err)
					}
				})
			}
		}
		wg.Wait()
		equal(w, reflect.DeepEqual(tasks, build()), true)
	})
}

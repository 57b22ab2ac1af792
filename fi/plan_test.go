package fi_test

import (
	"errors"
	"testing"

	"github.com/trueup/trueup/fi"
)

func TestPlanText(t *testing.T) {
	inWorld(t, permissive, func(w *world) {
		w.opts.Concurrency = 1
		w.apply(&Net{Name: "kept", Size: "1", Tags: kv{"old": "x"}}, &Net{Name: "moved", Zone: "a"}, &Net{Name: "gone"})
		moved := &Net{Name: "moved", Zone: "b"}
		tasks := list{&Net{Name: "kept", Size: "2", Tags: kv{"new": "a\nb"}}, moved, &Box{Name: "b", CloudName: "b", Net: moved}}
		equal(w, w.plan(tasks...).String(), `~ update Net/kept
    + Tags[new]: "a\nb"
    - Tags[old]: x
    ~ Size: 1 -> 2

+/- replace Net/moved (destroys net-2)
    ~ Zone: a -> b  # forces replacement

+ create Box/b
    + CloudName: b
    + Net: (new Net/moved)

- delete Net/gone (destroys net-3): no task describes it

Plan: 1 to create, 1 to update, 1 to replace, 1 to delete.
`)
		equal(w, w.apply(tasks...).Output(moved, "dns"), "net-4.test")
		equal(w, w.plan(tasks...).String(), "No changes.\n")
	})
}

func TestPlanAppliesWhatItShowedAndDeletesNothingElse(t *testing.T) {
	inWorld(t, permissive, func(w *world) {
		net := &Net{Name: "n", Zone: "a"}
		plan := w.plan(net)
		net.Zone = "edited later"
		result, err := plan.Apply(w.t.Context())
		w.ok(err)
		r := w.records[result.ID(net)]
		equal(w, r.zone, "a")

		r.zone, w.writes = "b", nil
		var stale *fi.StalePlanError
		_, err = plan.Apply(w.t.Context())
		equal(w, errors.As(err, &stale), true)
		w.wrote()
	})
}

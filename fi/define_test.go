package fi_test

import (
	"errors"
	"testing"

	"github.com/trueup/trueup/fi"
)

func TestDefineRefuses(t *testing.T) {
	type rules = fi.Rules[Door]
	for want, fields := range map[string]func(*rules, *Door){
		"field Port has no rule":   func(r *rules, t *Door) { r.Replace(&t.Net, &t.Boxes) },
		"field Port has two rules": func(r *rules, t *Door) { r.Replace(&t.Port, &t.Port) },
		"not the address":          func(r *rules, t *Door) { r.Replace(t.Port) },
		"an updater is nil":        func(r *rules, t *Door) { r.Update(nil, &t.Port) },
		"Unlink is required":       func(r *rules, t *Door) { r.Defer(&t.Boxes) },
		"only goes with Update":    func(r *rules, t *Door) { r.Replace(&t.Boxes); r.Defer(&t.Boxes) },
		"must point to a task":     func(r *rules, t *Door) { r.Parent(&t.Port) },
		"Detail needs":             func(r *rules, t *Door) { r.Detail(nil, &t.Port) },
		"are required":             nil,
	} {
		w := newWorld(t, permissive)
		w.door.Fields = fields
		var target *fi.DefinitionError
		if _, err := fi.Define(w.door); !errors.As(err, &target) {
			t.Fatalf("%s: got %v", want, err)
		}
		w.mentions(target.Error(), "defining Door", want)
	}
}

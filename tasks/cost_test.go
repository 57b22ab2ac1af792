package tasks_test

import (
	"fmt"
	"testing"

	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
)

// calls returns how many calls an apply takes.
func (w *world) calls(opts fi.Options, desired []fi.Task) int {
	w.mock.ResetCalls()
	must(w.stack(opts).Apply(w.Context(), desired...))
	return len(w.mock.Calls())
}

func atMost(t *testing.T, what string, got, limit int) {
	t.Helper()
	if t.Logf("%s: %d calls", what, got); got > limit {
		t.Errorf("want at most %d", limit)
	}
}

func TestCallsForAHundredGroups(t *testing.T) {
	w, desired := newWorld(t), manyGroups(100, true)
	w.run(desired...)
	for _, opts := range []fi.Options{{}, permissive} {
		atMost(t, fmt.Sprint("nothing to change, Prune ", opts.Prune), w.calls(opts, desired), 115)
		equal(t, "listings", w.count("DescribeVpcs")+w.count("DescribeTargetGroups"), 2)
	}
}

func TestCallsForAThousandGroups(t *testing.T) {
	w, desired := newWorld(t), manyGroups(1000, true)
	atMost(t, "create", w.calls(fi.Options{}, desired), 2200)
	idle := w.calls(fi.Options{}, desired)
	atMost(t, "nothing to change", idle, 1070)
	atMost(t, "the same with Prune", w.calls(permissive, desired), 1070)

	group := desired[500].(*tasks.TargetGroup)
	for what, change := range map[string]func(){
		"a health check field changed": func() { group.HealthyThreshold = 3 },
		"an attribute changed":         func() { group.Attributes[delay] = "31" },
		"a tag changed":                func() { group.Tags["team"] = "other" },
		"a tag dropped":                func() { delete(group.Tags, "tier") },
	} {
		change()
		atMost(t, what, w.calls(fi.Options{}, desired), idle+3)
	}
	// A key that is named for the first time also goes on record in a tag, which is read back.
	group.Attributes["proxy_protocol_v2.enabled"] = "true"
	atMost(t, "an attribute added", w.calls(fi.Options{}, desired), idle+4)
}

func TestCallsWithNoAttributesNamed(t *testing.T) {
	w, desired := newWorld(t), manyGroups(1000, false)
	w.run(desired...)
	atMost(t, "nothing to change", w.calls(fi.Options{}, desired), 70)
	atMost(t, "the same with Prune", w.calls(permissive, desired), 70)
}

func TestCallsAmongOtherPeoplesGroups(t *testing.T) {
	w, desired := newWorld(t), manyGroups(10, true)
	vpc := w.run(desired...).ID(desired[0])
	for i := range 3000 {
		w.foreignGroup(fmt.Sprint("demo-group-", i), vpc)
	}
	atMost(t, "nothing to change", w.calls(fi.Options{}, desired), 30)
}

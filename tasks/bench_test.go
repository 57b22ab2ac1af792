package tasks_test

import (
	"testing"

	"github.com/trueup/trueup/fi"
)

func BenchmarkNothingToChange(b *testing.B) {
	w, desired := newWorld(b), manyGroups(1000, true)
	w.run(desired...)
	stack := w.stack(fi.Options{})
	b.ReportAllocs()
	for b.Loop() {
		w.mock.ResetCalls()
		must(stack.Apply(b.Context(), desired...))
	}
	b.ReportMetric(float64(len(w.mock.Calls())), "calls/op")
}

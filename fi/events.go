package fi

import (
	"context"
	"slices"
	"time"

	"k8s.io/klog/v2"

	"github.com/trueup/trueup/internal/flow"
	"github.com/trueup/trueup/internal/values"
)

// An Event reports the progress of one step to [Options.OnEvent].
type Event struct {
	Type EventType
	// StepResult is the step. Its Outcome and Err are set once it has finished, and while it is
	// waiting its Detail says what for.
	StepResult
	// Elapsed is the time since the step started.
	Elapsed time.Duration
}

// EventType says what happened to a step.
type EventType string

const (
	// EventPlanned comes for every step, before anything is written.
	EventPlanned EventType = "planned"
	// EventStarted comes before the step's first call.
	EventStarted EventType = "started"
	// EventWaiting comes each time the step begins to wait for the cloud.
	EventWaiting EventType = "waiting"
	// EventWritten means that all the step's calls have succeeded. It is yet to be read back.
	EventWritten EventType = "written"
	// EventFinished comes once for every step that was planned, and is its last event.
	EventFinished EventType = "finished"
)

// progress is what has been reported of a step.
type progress struct {
	started  time.Time
	jobsDone int
	finished bool
}

// reporter hands events to the caller one at a time. Its lock is a channel so that the caller may block.
type reporter struct {
	handle func(context.Context, Event)
	turn   chan struct{}
}

func (r *reporter) emit(ctx context.Context, typ EventType, st *step, detail string) {
	if r.handle == nil {
		return
	}
	r.turn <- struct{}{}
	defer func() { <-r.turn }()
	event := Event{Type: typ, StepResult: StepResult{Step: st.Step, Detail: detail}}
	switch {
	case st.finished, typ == EventStarted && !st.started.IsZero():
		return
	case typ == EventStarted:
		st.started = time.Now()
	case typ == EventFinished:
		st.finished, event.StepResult = true, st.result()
	}
	if !st.started.IsZero() {
		event.Elapsed = time.Since(st.started)
	}
	_ = guard(ctx, "OnEvent", func(ctx context.Context) error { // a panic is logged, and must not stop the run halfway
		r.handle(ctx, event)
		return nil
	})
}

// jobEnded reports a step whose last job this was. One that is done so far finishes when it is read back.
func (r *reporter) jobEnded(ctx context.Context, st *step) {
	if st == nil {
		return
	}
	if st.jobsDone++; st.jobsDone < len(st.jobs) {
		return
	}
	if slices.ContainsFunc(st.jobs, func(j *job) bool { return j.state != jobDone }) {
		r.emit(ctx, EventFinished, st, "")
	} else {
		r.emit(ctx, EventWritten, st, "")
	}
}

// observe returns a context whose waits are reported as the step's.
func (r *run) observe(ctx context.Context, st *step) context.Context {
	return flow.WithObserver(ctx, func(what string) {
		klog.FromContext(ctx).V(2).Info("Waiting", "for", what)
		r.reporter.emit(ctx, EventWaiting, st, values.Line(what))
	})
}

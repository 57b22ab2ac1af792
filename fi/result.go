package fi

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"k8s.io/klog/v2"

	"github.com/trueup/trueup/internal/flow"
	"github.com/trueup/trueup/internal/values"
)

// A Result says what a run did.
type Result struct {
	// Steps are the steps of the plan, and how each went.
	Steps []StepResult
	// Warnings are those of the plan, and denied calls that a lifecycle tolerates.
	Warnings []string

	ids     map[TaskRef]string
	outputs map[TaskRef]map[string]string
}

// A StepResult is a step and how it went.
type StepResult struct {
	Step
	Outcome Outcome
	// Detail says what a step that is not done was held up by.
	Detail string
	// Err is why the step failed.
	Err error
}

// Outcome is how a step went.
type Outcome string

const (
	// OutcomeDone means that the step was carried out.
	OutcomeDone Outcome = "done"
	// OutcomeFailed means that a call or a wait failed, or that a write did not take.
	OutcomeFailed Outcome = "failed"
	// OutcomeSkipped means that the step, or a part of it, was not tried.
	OutcomeSkipped Outcome = "skipped"
	// OutcomePending means that the step waits for the cloud, or for a step that does. See [Options.NoWait].
	OutcomePending Outcome = "pending"
)

// ID returns the ID or ARN of the task's resource, or "" if it has none.
func (r *Result) ID(task Task) string {
	if r == nil || isNil(task) {
		return ""
	}
	return r.ids[refOf(task)]
}

// Output returns a value that the cloud chose for the task's resource, or "".
// Each task type documents its keys.
func (r *Result) Output(task Task, key string) string {
	if r == nil || isNil(task) {
		return ""
	}
	return r.outputs[refOf(task)][key]
}

func (r *run) result(ctx context.Context) (*Result, error) {
	result := &Result{Warnings: r.warnings, ids: make(map[TaskRef]string, len(r.nodes)), outputs: map[TaskRef]map[string]string{}}
	for _, n := range r.nodes {
		if n.denied != nil {
			result.ids[n.ref] = n.givenID
		} else {
			result.ids[n.ref] = n.createdID
		}
		if n.current != nil {
			result.ids[n.ref] = n.current.id
			if len(n.current.outputs) > 0 {
				result.outputs[n.ref] = n.current.outputs
			}
		}
	}
	var errs []error
	for _, st := range r.steps {
		sr := st.result()
		if sr.Outcome == OutcomeSkipped && st.tolerant() {
			result.Warnings = append(result.Warnings, fmt.Sprintf("%v: skipped: %s", st.Task, sr.Detail))
		}
		klog.FromContext(ctx).V(1).Info("Step finished", "task", st.Task.String(), "action", string(st.Action), "outcome", string(sr.Outcome))
		r.reporter.emit(ctx, EventFinished, st, "")
		result.Steps = append(result.Steps, sr)
		errs = append(errs, sr.Err)
	}
	if len(r.steps) > 0 && ctx.Err() != nil {
		errs = append(errs, fmt.Errorf("the run was stopped: %w", ctx.Err()))
	}
	return result, cmp.Or(errors.Join(errs...), r.pendingError(result.Steps))
}

func (st *step) result() StepResult {
	sr := StepResult{Step: st.Step, Outcome: OutcomeDone}
	var errs []error
	for _, err := range st.errs {
		if st.tolerant() && flow.Denied(err) {
			sr.Outcome, sr.Detail = OutcomeSkipped, err.Error()
		} else if wait, ok := as[*flow.PendingError](err); ok {
			sr.Outcome, sr.Detail = OutcomePending, values.Line(wait.Error())
		} else {
			errs = append(errs, err)
		}
	}
	for _, j := range st.jobs {
		switch {
		case j.state == jobFailed:
			errs = append(errs, j.err)
		case j.state == jobPending && (sr.Outcome == OutcomeDone || j.err != nil): // its own wait says the most
			sr.Outcome, sr.Detail = OutcomePending, j.obstacle()
		case j.state != jobDone && sr.Outcome == OutcomeDone:
			sr.Outcome, sr.Detail = OutcomeSkipped, j.obstacle()
		}
	}
	if sr.Err = errors.Join(errs...); sr.Err != nil {
		sr.Outcome, sr.Detail = OutcomeFailed, ""
	}
	return sr
}

func (j *job) obstacle() string {
	switch wait, pending := as[*flow.PendingError](j.err); {
	case pending:
		return values.Line(wait.Error())
	case j.err != nil:
		return values.Line(j.err.Error())
	case j.cause == TaskRef{}:
		return "the run was stopped"
	}
	return fmt.Sprintf("it waits for %v", j.cause)
}

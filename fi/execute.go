package fi

import (
	"context"
	"fmt"

	"k8s.io/klog/v2"

	"github.com/trueup/trueup/internal/flow"
)

// outcome is how a job went.
type outcome struct {
	state   jobState
	err     error
	cause   TaskRef // the task that held it up
	waiting int
	next    []edge
}

// jobState is ordered by how strongly a job holds up those after it.
type jobState int

const (
	jobDone    jobState = iota
	jobExcused          // denied, which the lifecycle tolerates, but the resource exists
	jobDenied           // the same, and the resource does not exist
	jobPending
	jobSkipped
	jobFailed
)

// execute runs each job as soon as those before it have finished.
func (r *run) execute(ctx context.Context) {
	var ready []*job
	for _, j := range r.jobs {
		for _, e := range j.after {
			e.to.next = append(e.to.next, edge{to: j, kind: e.kind})
		}
		if j.waiting = len(j.after); j.waiting == 0 {
			ready = append(ready, j)
		}
	}
	finished := make(chan *job, len(r.jobs))
	for range r.jobs {
		var batch []func(context.Context)
		for _, j := range ready {
			if j.run == nil || j.state != jobDone {
				finished <- j
				continue
			}
			batch = append(batch, func(ctx context.Context) {
				r.runJob(ctx, j)
				finished <- j
			})
		}
		if len(batch) > 0 {
			r.pool.Go(ctx, batch...)
		}
		j := <-finished
		ready = j.release()
		r.reporter.jobEnded(ctx, j.step)
	}
}

// release passes a finished job's state on, and returns the jobs that no longer wait.
func (j *job) release() (ready []*job) {
	if j.state == jobDenied && j.step != nil && !j.step.tolerant() {
		j.state = jobFailed
		j.err = &NotFoundError{Task: j.cause, Reason: fmt.Sprintf("%v needs it, and access was denied", j.step.Task)}
		if j.deletes() {
			j.err = &ConflictError{Task: j.step.Task, ID: j.step.ID, Fix: "grant that access, or undo the change",
				Problem: fmt.Sprintf("%s is kept, since %v has to change first and access was denied", j.step.ID, j.cause)}
		}
	}
	for _, e := range j.next {
		held := min(j.state, jobSkipped)
		if held == jobExcused && e.to.deletes() {
			held = jobDenied // what was to let go of the resource may still be using it
		}
		if held == jobExcused || e.kind == edgeSoft && held != jobPending {
			held = jobDone
		}
		if next := e.to; held > next.state {
			if next.state, next.cause = held, j.cause; j.err != nil {
				next.cause = j.step.Task
			}
		}
		if e.to.waiting--; e.to.waiting == 0 {
			ready = append(ready, e.to)
		}
	}
	return ready
}

// tolerant reports whether a denied call is a warning. A leftover goes by the lifecycle of its task.
func (st *step) tolerant() bool {
	n := st.node
	if n == nil {
		n = st.object.successor
	}
	return n != nil && n.tolerant()
}

func (r *run) runJob(ctx context.Context, j *job) {
	if ctx.Err() != nil {
		j.state = jobSkipped
		return
	}
	st := j.step
	log := klog.FromContext(ctx).WithValues("task", st.Task.String(), "action", string(st.Action))
	log.V(2).Info("Working")
	r.reporter.emit(ctx, EventStarted, st, "")
	ctx = r.observe(klog.NewContext(ctx, log), st)
	if j.err = guard(ctx, anyCallback, j.run); j.err != nil && !is[*TaskError](j.err) {
		j.err = taskError(st.Task, "applying", j.err)
	}
	switch {
	case j.err == nil:
	case every(j.err, is[*flow.PendingError]):
		j.state = jobPending
	case st.tolerant() && every(j.err, flow.Denied) && st.node != nil && st.node.current != nil:
		j.state = jobExcused
	case st.tolerant() && every(j.err, flow.Denied):
		j.state = jobDenied
	default:
		j.state = jobFailed
	}
}

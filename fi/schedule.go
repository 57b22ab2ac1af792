package fi

import (
	"context"
	"slices"
)

// job is a unit of work. A step has one or several.
type job struct {
	run   func(context.Context) error // nil if it only passes on the order
	step  *step
	after []edge

	outcome // set by the executor
}

type edge struct {
	to   *job
	kind edgeKind
	// releaser is the task whose update is awaited so that it lets go of something.
	// Replacing that task instead would do away with the edge.
	releaser *node
}

type edgeKind int

const (
	edgeHard     edgeKind = iota // runs only if the other succeeded
	edgeSoft                     // runs after the other, however that went
	edgeOptional                 // hard, but dropped if it would make a cycle
	edgeUse                      // between deletions: hard, but in a cycle of their own the cloud has to tell the order
)

func (j *job) follows(other *job, kind edgeKind) {
	if other != nil && other != j {
		j.after = append(j.after, edge{to: other, kind: kind})
	}
}

func (j *job) predecessors() []*job {
	jobs := make([]*job, len(j.after))
	for i, e := range j.after {
		jobs[i] = e.to
	}
	return jobs
}

func (r *run) newJob(st *step, run func(context.Context) error) *job {
	j := &job{step: st}
	if st != nil {
		j.run = run
		st.jobs = append(st.jobs, j)
	}
	r.jobs = append(r.jobs, j)
	return j
}

// scheduler orders the jobs of a plan.
type scheduler struct {
	*run
	actual  map[*object]Relations
	desired map[*node]Relations
	moved   map[*object][]*job // the updates that take their references off a doomed resource
}

// schedule turns the steps into ordered jobs. It reports true if it could find no order until some
// more tasks are replaced, which it has marked, so that planning must start over.
func (r *run) schedule() (again bool) {
	r.jobs, r.steps = nil, nil
	if len(r.doomed) == 0 && !slices.ContainsFunc(r.nodes, func(n *node) bool { return n.step != nil }) {
		return false
	}
	s := &scheduler{run: r, actual: map[*object]Relations{}, desired: map[*node]Relations{}, moved: map[*object][]*job{}}
	for o := range r.objects {
		s.actual[o] = o.kind.relations(o.state)
	}
	s.addTaskJobs()
	s.addDeletionJobs()
	s.orderTasks()
	s.orderUsers()
	s.orderClaims()
	s.orderDeletions()
	if s.breakCycles() {
		return true
	}
	seen := map[*step]bool{}
	for _, j := range r.jobs {
		if j.step != nil && !seen[j.step] {
			seen[j.step] = true
			r.steps = append(r.steps, j.step)
		}
	}
	return false
}

func (s *scheduler) addTaskJobs() {
	for _, n := range s.nodes {
		n.jobs[phaseMain] = s.newJob(n.step, func(ctx context.Context) error { return s.converge(ctx, n) })
		if n.planned != nil {
			s.desired[n] = n.kind.relations(n.planned.desired)
		}
		if n.step == nil || n.shared {
			continue
		}
		if slices.ContainsFunc(n.kind.compared, func(f *field) bool { return f.phase == phaseLink }) {
			n.jobs[phaseLink] = s.newJob(n.step, func(ctx context.Context) error { return s.update(ctx, n, phaseLink) })
		}
		if n.current != nil && slices.ContainsFunc(n.kind.cleanups, func(u *updater) bool { return n.planned.touches(u.fields) }) {
			n.cleanup = s.newJob(n.step, func(ctx context.Context) error { return s.cleanUp(ctx, n) })
		}
	}
}

// addDeletionJobs gives each doomed resource a job, and before it another that drops its deferred
// references to doomed resources, since those may refer back.
func (s *scheduler) addDeletionJobs() {
	doomed := make(map[string]bool, len(s.doomed))
	for _, o := range s.doomed {
		doomed[o.id] = true
	}
	for _, o := range s.doomed {
		o.last = s.newJob(o.step, func(ctx context.Context) error { return s.remove(ctx, o) })
		o.first = o.last
		linked := slices.DeleteFunc(o.references(phaseLink), func(id string) bool { return !doomed[id] || id == o.id })
		if len(linked) > 0 {
			o.first = s.newJob(o.step, func(ctx context.Context) error {
				return taskError(o.ref(), "unlinking", o.kind.writing(ctx, "Unlink", func() error { return o.kind.unlink(ctx, o, linked) }))
			})
			o.last.follows(o.first, edgeHard)
		}
	}
}

// orderTasks puts each task after those that it refers to or needs.
func (s *scheduler) orderTasks() {
	providers := map[string][]*node{}
	for _, n := range s.nodes {
		for _, key := range s.desired[n].Provides {
			providers[key] = append(providers[key], n)
		}
	}
	for _, n := range s.nodes {
		main := n.jobs[phaseMain]
		for _, dep := range n.deps[phaseMain] {
			main.follows(dep.jobs[phaseMain], edgeHard)
			main.follows(dep.jobs[phaseLink], edgeOptional) // a security group is used once it has its rules
			if dep.cleanup != nil {
				dep.cleanup.follows(main, edgeHard)
				dep.cleanup.follows(n.cleanup, edgeHard)
			}
		}
		for _, key := range s.desired[n].Needs {
			if len(providers[key]) == 0 && n.step != nil {
				n.step.unmet = append(n.step.unmet, key)
			}
			for _, provider := range providers[key] {
				main.follows(provider.jobs[phaseMain], edgeHard)
			}
		}
		if link := n.jobs[phaseLink]; link != nil {
			link.follows(main, edgeHard)
			for _, dep := range n.deps[phaseLink] {
				link.follows(dep.jobs[phaseMain], edgeHard)
			}
		}
		if n.cleanup != nil {
			n.cleanup.follows(main, edgeHard)
			n.cleanup.follows(n.jobs[phaseLink], edgeHard)
		}
	}
}

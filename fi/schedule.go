package fi

import (
	"context"
	"fmt"
	"slices"

	"github.com/trueup/trueup/internal/graph"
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

// orderUsers puts each deletion after everything that uses the resource in the cloud has let go of it.
func (s *scheduler) orderUsers() {
	byID := map[string]*object{}
	providers, stays := map[string][]*object{}, map[string]bool{}
	for o := range s.objects {
		byID[o.id] = o
		for _, key := range s.actual[o].Provides {
			providers[key] = append(providers[key], o)
			stays[key] = stays[key] || !o.doomed && !s.withdraws(o.holder, key)
		}
	}
	for user := range s.objects {
		for _, ph := range []phase{phaseMain, phaseLink} {
			for _, id := range user.references(ph) {
				s.orderUse(user, byID[id], ph, func(n *node) bool {
					return slices.Contains(n.kind.references(n.planned.desired, ph), id)
				})
			}
		}
		for _, key := range s.actual[user].Needs {
			if stays[key] {
				continue
			}
			for _, used := range providers[key] {
				keeps := func(n *node) bool { return slices.Contains(s.desired[n].Needs, key) }
				if used.doomed {
					s.orderUse(user, used, phaseMain, keeps)
				} else if update := used.holder.jobs[phaseMain]; user.doomed {
					update.follows(user.last, edgeHard)
				} else if n := user.holder; n != nil && n.step != nil && !keeps(n) {
					update.after = append(update.after, edge{to: n.jobs[phaseMain], releaser: n})
				}
			}
		}
	}
}

// withdraws reports whether the task's update takes away what its resource provides.
func (s *scheduler) withdraws(n *node, key string) bool {
	return n != nil && n.step != nil && !slices.Contains(s.desired[n].Provides, key)
}

// orderUse deals with one use. keeps reports whether the user's task goes on using the resource.
func (s *scheduler) orderUse(user, used *object, ph phase, keeps func(*node) bool) {
	if used == nil || used == user {
		return
	}
	if !used.doomed {
		s.orderCleanups(user, used)
		return
	}
	blocked := func(by, fix string) {
		s.refuse(&ConflictError{Task: used.ref(), ID: user.id, Fix: fix,
			Problem: fmt.Sprintf("%s cannot be deleted while %s uses it", used.id, by)})
	}
	switch n := user.holder; {
	case user.doomed && ph == phaseLink:
		used.last.follows(user.first, edgeHard)
	case user.doomed:
		used.first.follows(user.last, edgeUse)
	case n != nil && n.manages() && n.step != nil && !keeps(n):
		used.first.after = append(used.first.after, edge{to: n.jobs[ph], releaser: n})
		used.first.follows(n.cleanup, edgeOptional)
		s.moved[used] = append(s.moved[used], n.jobs[ph])
	case n != nil:
		blocked(n.ref.String(), "change that task, or the resource by hand, so that it lets go")
	case s.owns(user):
		blocked(fmt.Sprintf("%s (%v)", user.id, user.ref()), "set Prune to delete that as well")
	case user.kind.parent != nil:
		// The cloud would refuse, or would delete the stranger's resource along with its parent.
		blocked(fmt.Sprintf("somebody else's %s %s", user.kind.name, user.id), "have its owner remove it, or adopt it")
	}
}

// orderCleanups has a resource that stays, and its parents, clean up after their user has changed or gone.
func (s *scheduler) orderCleanups(user, used *object) {
	for n := used.holder; n != nil; n = n.parent {
		switch {
		case n.cleanup == nil:
		case user.doomed:
			n.cleanup.follows(user.last, edgeHard)
		case user.holder != nil:
			n.cleanup.follows(user.holder.jobs[phaseMain], edgeOptional)
			n.cleanup.follows(user.holder.cleanup, edgeOptional)
		}
	}
}

// orderDeletions makes deletions come last, except those that some task has to wait for.
func (s *scheduler) orderDeletions() {
	var (
		writes  []*job
		created = map[*Kind]*job{}
		barrier = s.newJob(nil, nil)
	)
	for _, n := range s.nodes {
		for _, j := range n.jobs {
			if j != nil {
				writes = append(writes, j)
				barrier.follows(j, edgeSoft)
			}
		}
		if n.step != nil && n.step.Action == ActionCreate {
			if created[n.kind] == nil {
				created[n.kind] = s.newJob(nil, nil)
			}
			created[n.kind].follows(n.jobs[phaseMain], edgeHard)
		}
	}
	early := map[*job]bool{}
	for _, j := range graph.Reach(writes, (*job).predecessors) {
		early[j] = true
	}
	for _, o := range s.doomed {
		if early[o.first] {
			if o.step.DeletesFirst = o.status != StatusDeleting; o.step.Action == ActionReplace {
				o.step.Warnings = append(o.step.Warnings, "the old resource is deleted first, which leaves a gap in service")
			}
			continue
		}
		o.first.follows(barrier, edgeSoft)
		if n := o.successor; n != nil {
			o.first.follows(n.jobs[phaseMain], edgeHard)
			o.first.follows(n.jobs[phaseLink], edgeHard)
		} else {
			o.first.follows(created[o.kind], edgeHard) // one of them may be this task under a new name
		}
		s.orderDrain(o)
	}
	s.delayEarlyDeletions()
}

// orderDrain marks a resource that is in use before its users move, so that a later run knows to wait too.
func (s *scheduler) orderDrain(o *object) {
	movers := s.moved[o]
	o.drains = o.kind.drain != nil && !s.destroy && (len(movers) > 0 || o.tags[tagDrain] != "")
	if o.drains && len(movers) > 0 {
		mark := s.newJob(o.step, func(ctx context.Context) error { return o.markDrain(ctx, drainPending) })
		for _, mover := range movers {
			mover.follows(mark, edgeHard)
		}
	}
}

// delayEarlyDeletions keeps gaps short: what must go first goes only when all else that its claimant
// needs is ready, and stays if that fails.
func (s *scheduler) delayEarlyDeletions() {
	deletionsBefore := func(j *job) []*job {
		return slices.DeleteFunc(j.predecessors(), func(j *job) bool { return !j.deletes() })
	}
	for _, n := range s.nodes {
		for _, j := range graph.Reach(deletionsBefore(n.jobs[phaseMain]), deletionsBefore) {
			for _, dep := range n.deps[phaseMain] {
				j.follows(dep.jobs[phaseMain], edgeOptional)
			}
		}
	}
}

// breakCycles sorts the jobs. Where they wait for each other in a circle it marks a task for
// replacement and reports true, or else refuses the plan.
func (s *scheduler) breakCycles() (forced bool) {
	for _, cycle := range graph.Components(s.jobs, (*job).predecessors) {
		if len(cycle) > 1 {
			dropEdges(cycle, edgeOptional)
		}
	}
	for _, cycle := range graph.Components(s.jobs, (*job).predecessors) {
		if len(cycle) > 1 && !slices.ContainsFunc(cycle, func(j *job) bool { return !j.deletes() }) {
			dropEdges(cycle, edgeUse)
		}
	}
	components := graph.Components(s.jobs, (*job).predecessors)
	s.jobs = slices.Concat(components...)
	for _, cycle := range components {
		if len(cycle) == 1 {
			continue
		}
		var tasks []TaskRef
		for _, j := range cycle {
			if j.step != nil && !slices.Contains(tasks, j.step.Task) {
				tasks = append(tasks, j.step.Task)
			}
		}
		if n := firstReleaser(cycle); n != nil {
			n.forced, forced = "no order lets "+joinRefs(tasks)+" change while it exists", true
		} else {
			s.refuse(graphError(tasks, "the changes to %s wait for each other in a cycle; make them in separate applies", joinRefs(tasks)))
		}
	}
	return forced
}

func dropEdges(cycle []*job, kind edgeKind) {
	within := setOf(cycle)
	for _, j := range cycle {
		j.after = slices.DeleteFunc(j.after, func(e edge) bool { return e.kind == kind && within[e.to] })
	}
}

// deletes reports whether the job is a part of a deletion.
func (j *job) deletes() bool {
	return j.step != nil && j.step.object != nil && (j == j.step.object.first || j == j.step.object.last)
}

func firstReleaser(cycle []*job) *node {
	within := setOf(cycle)
	for _, j := range cycle {
		for _, e := range j.after {
			if n := e.releaser; n != nil && within[e.to] && n.forced == "" && n.step.Action == ActionUpdate {
				return n
			}
		}
	}
	return nil
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

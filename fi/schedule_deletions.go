package fi

import (
	"context"
	"fmt"
	"slices"

	"github.com/trueup/trueup/internal/graph"
)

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

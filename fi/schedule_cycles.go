package fi

import (
	"slices"

	"github.com/trueup/trueup/internal/graph"
)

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

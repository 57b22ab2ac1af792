package fi

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/trueup/trueup/internal/values"
)

// match is what planning makes of a task.
type match struct {
	current  *object // its resource; nil if that is yet to be created
	replaced *object // the resource that the new one takes over from
	causes   []Diff  // why it is replaced
	absent   bool    // it has no resource and will get none
	planned  *comparison
	step     *step
	jobs     [2]*job // by phase
	cleanup  *job
}

// fate is what planning makes of a resource.
type fate struct {
	holder    *node // the task whose current resource it is
	successor *node // the task that it is a leftover of
	kept      bool
	doomed    bool
	drains    bool   // it must outlive the move of its users
	why       string // why it is deleted
	step      *step
	first     *job // the first job of its deletion
	last      *job
}

// matcher pairs tasks with resources.
type matcher struct {
	*run
	twins map[string]string // the ID of each twin, and that of the resource kept in its place
	users map[string][]*object
	leads map[*object]string // see leadOf
}

// matchAll decides which resource is each task's, and which are to be deleted.
func (r *run) matchAll(ctx context.Context) error {
	r.doomed, r.problems, r.warnings = nil, nil, nil
	r.labels = make(map[string]string, len(r.nodes))
	for o := range r.objects {
		o.fate = fate{}
	}
	m := &matcher{run: r, twins: map[string]string{}, leads: map[*object]string{}}
	for _, n := range r.nodes {
		n.match = match{}
		n.kind.setID(n.want, n.placeholder())
		if err := m.matchNode(ctx, n); err != nil {
			return err
		}
	}
	for o := range r.objects {
		if m.judge(o); r.owns(o) && r.labels[o.id] == "" {
			r.labels[o.id] = "(old " + o.ref().String() + ")"
		}
	}
	return nil
}

// objects yields all that the run has read, in a stable order.
func (r *run) objects(yield func(*object) bool) {
	for _, k := range r.kinds {
		for _, o := range r.shelves[k].objects {
			if !yield(o) {
				return
			}
		}
	}
}

func (r *run) warn(task TaskRef, format string, args ...any) {
	r.warnings = append(r.warnings, values.Line(task.String()+": "+fmt.Sprintf(format, args...)))
}

func (r *run) refuse(err error) { r.problems = append(r.problems, err) }

func (m *matcher) matchNode(ctx context.Context, n *node) error {
	s := m.shelves[n.kind]
	if s.denied != nil {
		n.denied = s.denied
		if n.absent = n.givenID == ""; !n.absent {
			n.kind.setID(n.want, n.givenID)
		}
		return nil
	}
	candidates := slices.DeleteFunc(s.candidates(n), func(o *object) bool { return o.status == StatusDeleting })
	if !m.referencesExist(n) || !m.mayUse(n, s.named(n), len(candidates)) {
		n.absent = true
		for _, o := range candidates {
			o.kept = true
		}
		return nil
	}
	if len(candidates) == 0 {
		m.missing(n)
		return nil
	}
	best, misfits, err := m.choose(ctx, n, candidates)
	if err != nil {
		return err
	}
	switch {
	case !n.manages() || len(misfits) == 0 && n.forced == "":
		m.hold(n, best)
	case !m.owns(best) || best.tags[tagTask] != n.ref.Name:
		m.hold(n, best) // comparing reports it: adoption never destroys
	default:
		n.replaced, n.causes = best, misfits
		if len(misfits) == 0 {
			n.causes = []Diff{{Field: "ID", Note: n.forced, Replaces: true}}
		}
	}
	for _, o := range candidates {
		if !n.manages() {
			o.kept = true
		} else if o != n.current {
			o.successor = n
			if n.current != nil && (len(m.misfits(n, o, nil)) == 0 || m.followsTwin(n, o)) {
				m.twins[o.id] = n.current.id
			}
		}
	}
	return nil
}

func (m *matcher) hold(n *node, o *object) {
	n.current, o.kept = o, true
	if o.holder == nil || n.manages() {
		o.holder = n
	}
	n.kind.setID(n.want, o.id)
	m.labels[o.id] = n.ref.String()
	for f, stated := range n.stated {
		if !stated && f.collection == nil {
			f.of(n.want).Set(f.of(o.state)) // for the tasks that refer to this one
		}
	}
}

// referencesExist reports whether all that the task refers to exists or will.
func (m *matcher) referencesExist(n *node) bool {
	i := slices.IndexFunc(n.deps[phaseMain], func(dep *node) bool { return dep.absent })
	if i < 0 || n.lifecycle == LifecycleIgnore {
		return true
	}
	m.lacks(n, n.deps[phaseMain][i])
	return false
}

// lacks reports that n refers to a task without a resource, unless that is an error already.
func (r *run) lacks(n, dep *node) {
	switch {
	case n.tolerant() && dep.tolerant():
		r.warn(n.ref, "skipped, since %v cannot be read", dep.ref)
	case dep.tolerant() || dep.lifecycle == LifecycleIgnore:
		r.refuse(&NotFoundError{Task: dep.ref, Reason: fmt.Sprintf("%v needs it, and its lifecycle is %v", n.ref, dep.lifecycle)})
	}
}

// mayUse checks a task that names a resource by ID.
func (m *matcher) mayUse(n *node, o *object, candidates int) bool {
	if n.givenID == "" || !n.manages() {
		return true
	}
	conflict := func(problem, fix string) bool {
		m.refuse(&ConflictError{Task: n.ref, ID: n.givenID, Problem: n.givenID + " " + problem, Fix: fix})
		return false
	}
	switch {
	case o == nil && candidates == 0:
		m.refuse(&NotFoundError{Task: n.ref, Reason: fmt.Sprintf("its ID %q does not exist; correct it, or unset ID and Adopt to create a resource", n.givenID)})
		return false
	case o == nil || m.owns(o) && o.tags[tagTask] == n.ref.Name:
		return true
	case !n.adopt:
		return conflict("is not this task's", "set Shared to use it as it is, or Adopt to take it over")
	case o.tags[tagStack] != "" && o.tags[tagStack] != m.name:
		return conflict(fmt.Sprintf("belongs to the stack %q", o.tags[tagStack]), "set Shared instead, or remove its "+tagStack+" tag first")
	case m.owns(o) && m.byRef[o.ref()] != nil:
		return conflict(fmt.Sprintf("belongs to %v", o.ref()), "remove that task from the list")
	case candidates > 1:
		return conflict("cannot be adopted, since the task has a resource already", "adopt it under another task name")
	}
	return true
}

func (m *matcher) missing(n *node) {
	if n.manages() {
		return
	}
	n.absent = true
	switch {
	case n.lifecycle == LifecycleIgnore:
	case n.shared:
		m.refuse(&NotFoundError{Task: n.ref, Reason: fmt.Sprintf(
			"it is Shared and %q does not exist; check the spelling, the account and the region", cmp.Or(n.givenID, n.givenName))})
	default:
		m.refuse(&NotFoundError{Task: n.ref, Reason: fmt.Sprintf("its lifecycle %v does not create it", n.lifecycle)})
	}
}

// references returns the IDs that a task's fields of one phase refer to.
func (s *schema) references(t Task, ph phase) []string {
	var ids []string
	for _, f := range s.compared {
		if f.phase == ph {
			values.Refs(f.of(t), func(target Task) { ids = append(ids, values.ID(target)) })
		}
	}
	return ids
}

func (o *object) references(ph phase) []string { return o.kind.references(o.state, ph) }

// judge dooms a resource that the stack owns and no task keeps, if the options allow it.
func (m *matcher) judge(o *object) {
	if o.kept || !m.owns(o) || m.shelves[o.kind].denied != nil {
		return
	}
	listed := m.byRef[o.ref()]
	switch {
	case m.destroy:
	case listed != nil && listed.lifecycle == LifecycleIgnore:
		o.kept = true
		return
	case o.status == StatusDeleting:
		o.why = "its deletion is under way"
	case o.successor != nil && o.successor.replaced == o:
	case m.twins[o.id] != "":
		o.why = "a twin of " + m.twins[o.id]
	case o.successor != nil && (m.opts.AllowReplace || m.opts.Prune):
		o.why = "left over from a replacement"
	case o.successor != nil:
		m.warn(o.ref(), "%s is left over from a replacement; set AllowReplace to delete it", o.id)
		return
	case m.opts.Prune:
		o.why = "no task describes it"
	default:
		m.warn(o.ref(), "no task describes %s; set Prune to delete it", o.id)
		return
	}
	o.doomed = true
	m.doomed = append(m.doomed, o)
}

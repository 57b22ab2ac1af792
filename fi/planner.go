package fi

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/klog/v2"

	"github.com/trueup/trueup/internal/flow"
)

// step is a Step of the plan and how it went.
type step struct {
	Step
	node   *node   // nil for a deletion
	object *object // the existing resource, if any
	unmet  []string
	jobs   []*job
	errs   []error // from reading back
	progress
}

// plan works out the steps and their order. It returns what keeps it from planning at all,
// and leaves what is wrong with the plan in r.problems.
func (r *run) plan(ctx context.Context) error {
	if err := r.describe(); err != nil {
		return err
	}
	r.buildShelves()
	if err := r.readInventory(ctx, r.destroy || r.opts.Prune); err != nil {
		return err
	}
	for again := true; again; {
		if err := r.matchAll(ctx); err != nil {
			return err
		}
		if len(r.doomed) > 0 && !r.allRead { // whatever still uses them has to be known
			if err := r.readInventory(ctx, true); err != nil {
				return err
			}
			continue
		}
		if err := r.readDetails(ctx); err != nil {
			return err
		}
		r.makeSteps()
		again = r.schedule()
	}
	if err := r.reviewSteps(ctx); err != nil {
		return err
	}
	klog.FromContext(ctx).V(2).Info("Planned", "tasks", len(r.nodes), "steps", len(r.steps), "problems", len(r.problems))
	return nil
}

func (r *run) makeSteps() {
	for _, k := range r.kinds {
		if s := r.shelves[k]; s.denied != nil && len(s.nodes) == 0 {
			r.warnings = append(r.warnings, taskError(TaskRef{Kind: k.name}, "not searched for users of what is deleted", s.denied).Error())
		}
	}
	for _, n := range r.nodes {
		r.warnIfStillOwned(n)
		switch {
		case n.lifecycle == LifecycleIgnore:
		case n.denied != nil:
			r.warn(n.ref, "skipped for lack of access: %v", n.denied)
		case n.absent:
		case slices.ContainsFunc(n.deps[phaseLink], func(dep *node) bool { return dep.absent }):
			r.lacks(n, n.deps[phaseLink][slices.IndexFunc(n.deps[phaseLink], func(dep *node) bool { return dep.absent })])
		case n.current != nil:
			r.planUpdate(n)
		default:
			r.planCreation(n)
		}
	}
	for _, o := range r.doomed {
		if n := o.successor; n != nil && n.replaced == o && n.step != nil {
			o.step = n.step
			continue
		}
		o.step = &step{object: o, Step: Step{Action: ActionDelete, Task: o.ref(), ID: o.id, Reason: o.why}}
	}
}

// warnIfStillOwned tells a user who has turned a task to Shared that this does not hand its resource over.
func (r *run) warnIfStillOwned(n *node) {
	if o := n.current; n.shared && o != nil && r.owns(o) {
		if owner := r.byRef[o.ref()]; owner == nil || owner.shared {
			r.warn(n.ref, "%s is Shared but still this stack's, so Destroy deletes it, as does Prune once no task names it; "+
				"to hand it over, remove its %s tag", o.id, tagStack)
		}
	}
}

func (r *run) planCreation(n *node) {
	n.planned = r.creation(n)
	n.step = &step{node: n, Step: Step{Action: ActionCreate, Task: n.ref, Diffs: n.planned.public()}}
	old := n.replaced
	if old == nil {
		return
	}
	// Beside the causes, show what else changes, as far as listing tells.
	others := r.begin(n, nil)
	for _, f := range n.kind.compared {
		cause := slices.ContainsFunc(n.causes, func(d Diff) bool { return d.Field == f.name })
		if !cause && f.rule != RuleReplace && f.detail == nil && f.collection == nil && others.differs(f, old, nil) {
			others.add(f, old)
		}
	}
	n.step.object, n.step.Action, n.step.ID = old, ActionReplace, old.id
	n.step.Diffs = slices.Concat(n.causes, others.public())
	if !r.opts.AllowReplace {
		r.refuse(&ReplaceError{Task: n.ref, Diffs: n.causes})
	}
}

func (r *run) planUpdate(n *node) {
	o := n.current
	c := r.compare(n, phaseMain, phaseLink)
	if o.status == StatusFailed || o.status == StatusPending && n.writes() {
		c.diffs = append(c.diffs, difference{Diff: statusDiff(o)})
	}
	n.planned = c
	if len(c.diffs) == 0 || !r.mayUpdate(n, c) {
		return
	}
	n.step = &step{node: n, object: o, Step: Step{Action: ActionUpdate, Task: n.ref, ID: o.id, Diffs: c.public(), Warnings: c.warnings}}
	if !n.shared && (!r.owns(o) || o.tags[tagTask] != n.ref.Name) {
		n.step.Action = ActionAdopt
	}
	p := &Problems{task: n.ref}
	for _, d := range c.diffs {
		if d.field != nil && d.field.rule == RuleRefuse {
			p.Add(d.Field, fmt.Sprintf("cannot change from %s to %s", cmp.Or(d.Old, unset), cmp.Or(d.New, unset)), d.field.reason)
		}
	}
	n.checkTagRoom(p, len(n.kind.tagsOf(c.desired))) // other owners' tags count too
	r.problems = append(r.problems, p.errs...)
}

// mayUpdate reports whether the differences are the engine's to remedy, and says so if they are not.
func (r *run) mayUpdate(n *node, c *comparison) bool {
	var barred []Diff
	for _, d := range c.diffs {
		if !n.writes() || d.Replaces || n.shared && d.field != nil && d.field != n.kind.tags {
			d.Replaces = false
			barred = append(barred, d.Diff)
		}
	}
	var reason string
	switch {
	case len(barred) == 0:
		return true
	case n.lifecycle == LifecycleExistsAndWarnIfChanges:
		r.warn(n.ref, "differs from the cloud (%s)", joinDiffs(barred))
		return false
	case !n.writes():
		reason = fmt.Sprintf("its lifecycle %v does not change it", n.lifecycle)
	case n.shared:
		reason = "a Shared resource is never changed; correct or unset these fields"
	default:
		reason = "adopting must not replace it; describe it as it is first"
	}
	r.refuse(&MismatchError{Task: n.ref, Reason: reason, Diffs: barred})
	return false
}

// reviewSteps lets each kind warn of or refuse its steps.
func (r *run) reviewSteps(ctx context.Context) error {
	problems := make([][]error, len(r.steps))
	err := readEach(ctx, r, r.steps, func(ctx context.Context, i int, st *step) error {
		p := &Problems{task: st.Task}
		err := r.review(ctx, st, p)
		problems[i] = p.errs
		if st.tolerant() && flow.Denied(err) {
			return nil // the write will be denied too, and warn
		}
		return taskError(st.Task, "planning", err)
	})
	r.problems = append(r.problems, slices.Concat(problems...)...)
	return err
}

func (r *run) review(ctx context.Context, st *step, p *Problems) error {
	var (
		k       *Kind
		desired Task
	)
	if n := st.node; n != nil {
		k, desired = n.kind, n.planned.desired
	} else {
		k = st.object.kind
	}
	if o := st.object; o != nil && o.doomed && o.drains {
		err := k.reading(ctx, "Drain", func() (err error) {
			o.drainFor, err = k.drain(ctx, o)
			return err
		})
		if err != nil {
			return err
		}
		if o.drainFor > 0 {
			st.Warnings = append(st.Warnings, fmt.Sprintf("drains for up to %v before it is deleted", o.drainFor))
		}
	}
	if k.review == nil || st.node != nil && st.node.shared {
		return nil
	}
	return k.reading(ctx, "Review", func() error { return k.review(ctx, st, desired, p) })
}

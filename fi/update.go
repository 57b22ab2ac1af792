package fi

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/trueup/trueup/internal/ledger"
	"github.com/trueup/trueup/internal/values"
)

// written records what a run has written to a task's resource, and so has to read back.
type written struct {
	createdID string
	staleList bool
	staleTags bool
	stale     map[*detail]bool // true if it must be read, false if a reply vouches for it
	// recorded holds the ledgers as they were, so that a removal that does not take is still noticed.
	recorded map[*field]ledger.Ledger
}

func (w *written) markStale(d *detail, mustRead bool) {
	if w.stale == nil {
		w.stale = map[*detail]bool{}
	}
	w.stale[d] = mustRead
}

// converge does the main work for a task: it creates the resource if need be, then runs the updaters.
func (r *run) converge(ctx context.Context, n *node) error {
	created := n.current == nil
	if created {
		if err := r.create(ctx, n); err != nil {
			return taskError(n.ref, "creating", err)
		}
	}
	if n.shared { // the object may be another task's as well
		own := *n.current
		own.state = shallowCopy(own.state)
		n.current = &own
	}
	o := n.current
	if err := o.awaitReady(ctx); err != nil {
		return taskError(n.ref, "starting", err)
	}
	for _, d := range n.kind.details {
		switch {
		case !created || !n.needsDetail(d) || n.startsEmpty(d):
		case !slices.ContainsFunc(d.fields, func(f *field) bool { return values.Empty(f.of(o.state)) }):
			n.markStale(d, true) // Create said how it starts out
		default:
			if err := o.readDetail(ctx, d); err != nil {
				return taskError(n.ref, "reading "+d.fields[0].name, err)
			}
		}
	}
	return r.update(ctx, n, phaseMain)
}

// startsEmpty reports whether a new resource's detail can go unread: all that the task names is sent anyway.
func (n *node) startsEmpty(d *detail) bool {
	return !slices.ContainsFunc(d.fields, func(f *field) bool {
		return f.collection == nil || n.policyOf(f) == Exact || len(f.collection.implied) > 0
	})
}

// update remedies the differences of one phase. One updater's failure does not stop the others.
func (r *run) update(ctx context.Context, n *node, ph phase) error {
	o, c := n.current, r.compare(n, ph)
	for f := range c.ledgers {
		if n.recorded == nil {
			n.recorded = map[*field]ledger.Ledger{}
		}
		n.recorded[f] = ledger.Read(f.collection.ledger, o.tags)
	}
	if err := n.editTags(ctx, r.openingTags(n, c, ph)); err != nil {
		return err
	}
	var errs []error
	for _, u := range n.kind.updaters {
		if n.shared || !c.touches(u.fields) {
			continue
		}
		if err := r.runUpdater(ctx, n, u, c); err != nil {
			errs = append(errs, err)
			c.keepLedgers(u.fields)
		}
		if len(errs) > 0 && ctx.Err() != nil {
			return errors.Join(errs...)
		}
	}
	for _, u := range n.kind.cleanups {
		if n.cleanup != nil {
			c.keepLedgers(u.fields) // their dropped keys are still to be removed
		}
	}
	return errors.Join(append(errs, n.closeLedgers(ctx, c))...)
}

// keepLedgers leaves the dropped keys of the fields on record.
func (c *comparison) keepLedgers(fields []*field) {
	for _, f := range fields {
		delete(c.ledgers, f)
	}
}

// closeLedgers takes the keys that have been removed off the record.
func (n *node) closeLedgers(ctx context.Context, c *comparison) error {
	edit := tagEdit{set: map[string]string{}}
	for f, l := range c.ledgers {
		edit.storeLedger(n.current, f, l)
	}
	return n.editTags(ctx, edit)
}

// cleanUp runs the second updaters, which remove what dependants were using until now.
func (r *run) cleanUp(ctx context.Context, n *node) error {
	var errs []error
	c := r.compare(n, phaseMain, phaseLink)
	for _, u := range n.kind.cleanups {
		if c.touches(u.fields) {
			errs = append(errs, r.runUpdater(ctx, n, u, c))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return n.closeLedgers(ctx, c)
}

func (n *node) editTags(ctx context.Context, edit tagEdit) error {
	wrote, err := n.current.editTags(ctx, edit)
	n.staleTags = n.staleTags || wrote
	return taskError(n.ref, "updating Tags", err)
}

func (r *run) runUpdater(ctx context.Context, n *node, u *updater, c *comparison) error {
	var (
		changed []string
		replied bool
	)
	err := n.kind.writing(ctx, "Update"+u.fields[0].name, func() (err error) {
		replied, err = u.run(ctx, n.current, c.desired)
		return err
	})
	for _, f := range u.fields {
		if !c.touches([]*field{f}) {
			continue
		}
		changed = append(changed, f.name)
		if f.detail == nil {
			n.staleList = true
			continue
		}
		if n.markStale(f.detail, !replied); replied && err == nil {
			r.journal.replied(n, f.detail)
		}
	}
	return taskError(n.ref, "updating "+strings.Join(changed, ", "), err)
}

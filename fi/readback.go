package fi

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/trueup/trueup/internal/flow"
	"github.com/trueup/trueup/internal/ledger"
	"github.com/trueup/trueup/internal/values"
)

// journal remembers the last write whose reply stood in for a read.
//
// A reply shows that a write took, but not that reads show it yet. So the last such write is read
// after all, and if this or any other read turns out to lag, all the others are read too.
type journal struct {
	mu     sync.Mutex
	node   *node
	detail *detail
}

func (j *journal) replied(n *node, d *detail) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.node, j.detail = n, d
}

// audit is what remains to be read back of one kind.
type audit struct {
	kind    *Kind
	nodes   []*node
	deleted []*object
	leaving []*object // deleted, and the cloud is still at it
	diffs   map[*node][]Diff
}

// readBack reads what was written until the cloud shows it, and fails the steps for which it never does.
func (r *run) readBack(ctx context.Context) {
	audits := r.audits()
	if n := r.journal.node; n != nil {
		n.stale[r.journal.detail] = true
	}
	r.settle(ctx, audits)
	if r.env.Lagged() && r.journal.node != nil {
		again := r.audits()
		for _, a := range again {
			a.deleted = nil
			for _, n := range a.nodes {
				for d := range n.stale {
					n.stale[d] = true
				}
			}
		}
		r.settle(ctx, again)
	}
	r.reopenLedgers(ctx)
	r.awaitSlow(ctx, audits)
}

// reopenLedgers puts dropped keys back on record where reading back failed, so that the next run
// removes them again instead of taking them for somebody else's.
func (r *run) reopenLedgers(ctx context.Context) {
	failed := slices.DeleteFunc(slices.Clone(r.nodes), func(n *node) bool { return n.step == nil || len(n.step.errs) == 0 })
	flow.Each(ctx, r.pool, len(failed), func(ctx context.Context, i int) {
		n, edit := failed[i], tagEdit{set: map[string]string{}}
		for f, before := range n.recorded {
			edit.storeLedger(n.current, f, before.Union(ledger.Read(f.collection.ledger, n.current.tags)))
		}
		n.step.fail(n.editTags(ctx, edit))
	})
}

// awaitSlow sits out the changes that reading back has found under way.
func (r *run) awaitSlow(ctx context.Context, audits []*audit) {
	var leaving []*object
	for _, a := range audits {
		leaving = append(leaving, a.leaving...)
	}
	flow.Each(ctx, r.pool, len(leaving), func(ctx context.Context, i int) {
		leaving[i].step.fail(taskError(leaving[i].ref(), "deleting", leaving[i].awaitGone(r.observe(ctx, leaving[i].step))))
	})
	var pending []*node // an update can send a resource back to pending
	for _, a := range r.audits() {
		pending = append(pending, slices.DeleteFunc(a.nodes, func(n *node) bool { return n.current.status == StatusReady })...)
	}
	flow.Each(ctx, r.pool, len(pending), func(ctx context.Context, i int) {
		pending[i].step.fail(taskError(pending[i].ref, "starting", pending[i].current.awaitReady(r.observe(ctx, pending[i].step))))
	})
}

func (st *step) fail(err error) {
	if err != nil {
		st.errs = append(st.errs, err)
	}
}

// audits returns the work that succeeded, by kind.
func (r *run) audits() []*audit {
	byKind := map[*Kind]*audit{}
	var audits []*audit
	of := func(k *Kind) *audit {
		if byKind[k] == nil {
			byKind[k] = &audit{kind: k, diffs: map[*node][]Diff{}}
			audits = append(audits, byKind[k])
		}
		return byKind[k]
	}
	done := func(j *job) bool { return j == nil || j.state == jobDone }
	for _, n := range r.nodes {
		if n.step != nil && len(n.step.errs) == 0 && done(n.jobs[phaseMain]) && done(n.jobs[phaseLink]) && done(n.cleanup) {
			of(n.kind).nodes = append(of(n.kind).nodes, n)
		}
	}
	for _, o := range r.doomed {
		if done(o.last) {
			of(o.kind).deleted = append(of(o.kind).deleted, o)
		}
	}
	return audits
}

func (r *run) settle(ctx context.Context, audits []*audit) {
	var wg sync.WaitGroup
	errs := make([]error, len(audits))
	for i, a := range audits {
		wg.Go(func() {
			errs[i] = flow.Settle(ctx, "reads to show what was written", func(ctx context.Context) (bool, error) {
				err := guard(ctx, anyCallback, func(ctx context.Context) error { return r.reread(ctx, a) })
				return err == nil && len(a.nodes)+len(a.deleted) == 0, err
			})
		})
	}
	wg.Wait()
	for i, a := range audits {
		if ctx.Err() == nil {
			a.report(errs[i])
		}
	}
}

func (a *audit) report(err error) {
	fail := func(st *step, diffs []Diff) {
		if is[*TimeoutError](err) && len(diffs) > 0 {
			st.fail(&NotConvergedError{Task: st.Task, Diffs: diffs})
		} else {
			st.fail(taskError(st.Task, "reading back", err))
		}
	}
	for _, n := range a.nodes {
		fail(n.step, a.diffs[n])
	}
	for _, o := range a.deleted {
		fail(o.step, []Diff{{Field: "ID", Old: values.Quote(o.id), Note: "it was deleted and is still there"}})
	}
}

// reread reads what is stale once, and drops from the audit all that has converged.
func (r *run) reread(ctx context.Context, a *audit) error {
	// What is listed of a new resource is known, so its details need not wait for the listing.
	var (
		wg      sync.WaitGroup
		found   map[string]*object
		listErr error
	)
	wg.Go(func() { found, listErr = r.relist(ctx, a) })
	err := r.rereadDetails(ctx, a.nodes, func(n *node) bool { return n.createdID != "" })
	if wg.Wait(); err != nil || listErr != nil {
		return cmp.Or(listErr, err)
	}
	missing := a.refresh(found)
	var untagged []*object
	for _, n := range a.nodes {
		if n.staleTags && a.kind.tagger.Read != nil && !missing[n] {
			untagged = append(untagged, n.current)
		}
	}
	if err := r.refreshTags(ctx, a.kind, untagged); err != nil {
		return err
	}
	if err := r.rereadDetails(ctx, a.nodes, func(n *node) bool { return n.createdID == "" && !missing[n] }); err != nil {
		return err
	}
	a.nodes = slices.DeleteFunc(a.nodes, func(n *node) bool {
		a.diffs[n] = r.compare(n, phaseMain, phaseLink).public()
		if missing[n] {
			a.diffs[n] = []Diff{{Field: "ID", New: values.Quote(n.current.id), Note: "it does not exist"}}
		}
		n.recheck(len(a.diffs[n]) > 0)
		return len(a.diffs[n]) == 0
	})
	return nil
}

// recheck stops trusting replies about a resource that differs, and forgets what is proven of one that does not.
func (n *node) recheck(differs bool) {
	for d, read := range n.stale {
		if differs {
			n.stale[d] = true
		} else if read {
			delete(n.stale, d)
		}
	}
	n.staleList = differs
	n.staleTags = differs && (n.staleTags || n.createdID != "")
}

// unlisted returns the tasks whose writes show in a listing.
func (a *audit) unlisted() []*node {
	return slices.DeleteFunc(slices.Clone(a.nodes), func(n *node) bool {
		return !n.staleList && (!n.staleTags || a.kind.tagger.Read != nil)
	})
}

// relist lists the resources that were written or deleted.
func (r *run) relist(ctx context.Context, a *audit) (map[string]*object, error) {
	ids := idsOf(a.deleted)
	for _, n := range a.unlisted() {
		ids = append(ids, n.current.id)
	}
	if len(ids) == 0 {
		return nil, nil
	}
	found := map[string]*object{}
	err := readEach(ctx, r, []Query{{IDs: ids}}, func(ctx context.Context, _ int, q Query) error {
		objects, err := a.kind.find(ctx, q)
		for _, o := range objects {
			if o.status != StatusGone {
				found[o.id] = o
			}
		}
		return err
	})
	return found, err
}

// refresh takes in a listing, and returns the tasks whose resource is missing from it.
func (a *audit) refresh(found map[string]*object) map[*node]bool {
	missing := map[*node]bool{}
	for _, n := range a.unlisted() {
		if latest := found[n.current.id]; latest != nil {
			own := *latest
			own.state = shallowCopy(latest.state)
			n.current.refresh(&own)
		} else {
			missing[n] = true
		}
	}
	a.deleted = slices.DeleteFunc(a.deleted, func(o *object) bool {
		latest := found[o.id]
		if latest != nil && latest.status == StatusDeleting {
			a.leaving = append(a.leaving, o)
		}
		return latest == nil || latest.status == StatusDeleting
	})
	return missing
}

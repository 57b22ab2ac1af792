package fi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/trueup/trueup/internal/flow"
	"github.com/trueup/trueup/internal/names"
)

// tagBatch is the most resources whose tags one call reads.
const tagBatch = 20

// shelf is what the run has read of one kind.
type shelf struct {
	kind     *Kind
	parent   *shelf
	children []*shelf
	nodes    []*node // those whose resources have to be found

	listed  map[string]bool // by parent, or "" for a kind without one
	objects []*object
	byID    map[string]*object
	byName  map[string]*object
	byTask  map[string][]*object // the stack's own
	denied  error

	confirmer confirmer
}

func (r *run) buildShelves() {
	r.shelves = make(map[*Kind]*shelf, len(r.kinds))
	for _, k := range r.kinds {
		r.shelves[k] = &shelf{kind: k, listed: map[string]bool{}, byID: map[string]*object{}, byName: map[string]*object{}}
	}
	for _, k := range r.kinds {
		if s := r.shelves[k]; k.parent != nil {
			s.parent = r.shelves[r.byType[k.parent.typ]]
			s.parent.children = append(s.parent.children, s)
		}
	}
	for _, n := range r.nodes {
		if s := r.shelves[n.kind]; n.lifecycle != LifecycleIgnore || n.referred {
			s.nodes = append(s.nodes, n)
		}
	}
}

// readInventory reads what the tasks need or, if all is set, everything that the stack may own.
// Nothing is read twice. A kind and those listed under it are read in turn, and the rest side by side.
func (r *run) readInventory(ctx context.Context, all bool) error {
	r.allRead = all
	errs := make([]error, len(r.kinds))
	var wg sync.WaitGroup
	for i, k := range r.kinds {
		if k.parent == nil {
			wg.Go(func() { errs[i] = r.readFamily(ctx, r.shelves[k]) })
		}
	}
	wg.Wait()
	if ctx.Err() != nil {
		return fmt.Errorf("reading the cloud: %w", ctx.Err())
	}
	return errors.Join(errs...)
}

func (r *run) readFamily(ctx context.Context, s *shelf) error {
	if s.denied == nil && (len(s.nodes) > 0 || r.allRead) {
		err := r.readShelf(ctx, s)
		if err != nil && !r.excuses(s, err) {
			return taskError(TaskRef{Kind: s.kind.name}, "listing", err)
		}
		s.denied = err
	}
	for _, child := range s.children {
		if err := r.readFamily(ctx, child); err != nil {
			return err
		}
	}
	return nil
}

// excuses reports whether the run can go on without knowing the kind.
func (r *run) excuses(s *shelf, err error) bool {
	if len(s.nodes) == 0 {
		return flow.Denied(err) && !r.destroy && !r.opts.Prune
	}
	return flow.Denied(err) && !slices.ContainsFunc(s.nodes, func(n *node) bool {
		return !n.tolerant() && n.lifecycle != LifecycleIgnore
	})
}

// readShelf looks where the tasks' resources are likely to be, and everywhere else only if one is
// missing or leftovers matter.
func (r *run) readShelf(ctx context.Context, s *shelf) error {
	if err := r.list(ctx, s, r.likelyParents(s)); err != nil {
		return err
	}
	if err := r.listNamed(ctx, s); err != nil {
		return err
	}
	if !r.allRead && !r.opts.AllowReplace {
		if err := r.readTags(ctx, s, r.likely(s)); err != nil {
			return err
		}
		if !slices.ContainsFunc(s.nodes, func(n *node) bool { return !n.shared && len(s.candidates(n)) == 0 }) {
			return nil
		}
	}
	if err := r.listAll(ctx, s); err != nil {
		return err
	}
	return r.readTags(ctx, s, func(*object) bool { return true })
}

func (r *run) likelyParents(s *shelf) []string {
	if s.parent == nil {
		if r.allRead || s.kind.tagger.Read != nil || slices.ContainsFunc(s.nodes, func(n *node) bool { return !n.shared }) {
			return []string{""}
		}
		return nil
	}
	var ids []string
	for _, n := range s.nodes {
		if n.parent != nil {
			for _, o := range s.parent.candidates(n.parent) {
				ids = append(ids, o.id)
			}
		}
	}
	return ids
}

// likely returns a test for the resources whose names or IDs suggest that the run needs their tags.
func (r *run) likely(s *shelf) func(*object) bool {
	given := map[string]bool{}
	for _, n := range s.nodes {
		given[n.givenID], given[n.givenName] = true, true
	}
	derived := names.Recognizer(r.name)
	return func(o *object) bool {
		return s.kind.cloudName == nil || given[o.id] || given[o.cloudName()] || derived(o.cloudName())
	}
}

func (r *run) listAll(ctx context.Context, s *shelf) error {
	if s.parent == nil {
		return r.list(ctx, s, []string{""})
	}
	if err := cmp.Or(s.parent.denied, r.listAll(ctx, s.parent)); err != nil {
		return err
	}
	ids := make([]string, len(s.parent.objects))
	for i, o := range s.parent.objects {
		ids[i] = o.id
	}
	return r.list(ctx, s, ids)
}

// list adds what belongs to the parents, unless the run has it already.
func (r *run) list(ctx context.Context, s *shelf, parents []string) error {
	var queries []Query
	for _, id := range parents {
		if !s.listed[id] {
			s.listed[id] = true
			q := r.query(id)
			q.Unexpected = len(s.nodes) == 0 && !r.destroy
			queries = append(queries, q)
		}
	}
	return r.stock(ctx, s, queries)
}

func (r *run) query(parent string) Query {
	return Query{Parent: parent, TagKey: tagStack, TagValue: r.name}
}

// listNamed adds the resources that tasks name by ID and that listing could not have shown.
func (r *run) listNamed(ctx context.Context, s *shelf) error {
	if s.parent == nil && s.kind.tagger.Read != nil {
		return nil
	}
	var ids []string
	for _, n := range s.nodes {
		if id := n.givenID; id != "" && s.byID[id] == nil && !s.listed["id "+id] {
			s.listed["id "+id] = true
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	return r.stock(ctx, s, []Query{{IDs: ids}})
}

func (r *run) stock(ctx context.Context, s *shelf, queries []Query) error {
	found := make([][]*object, len(queries))
	err := readEach(ctx, r, queries, func(ctx context.Context, i int, q Query) (err error) {
		found[i], err = s.kind.find(ctx, q)
		return err
	})
	if err != nil {
		return err
	}
	for _, o := range slices.Concat(found...) {
		if o.status != StatusGone && s.byID[o.id] == nil {
			s.objects = append(s.objects, o)
			s.byID[o.id] = o
			s.byName[o.cloudName()] = o
		}
	}
	return nil
}

// refreshTags reads the tags of the objects. Those that no longer exist are marked as gone.
func (r *run) refreshTags(ctx context.Context, k *Kind, objects []*object) error {
	batches := slices.Collect(slices.Chunk(objects, tagBatch))
	return readEach(ctx, r, batches, func(ctx context.Context, _ int, batch []*object) error {
		tags, err := k.fetchTags(ctx, idsOf(batch))
		if err != nil {
			return err
		}
		for _, o := range batch {
			found, ok := tags[o.id]
			if o.setTags(found); !ok {
				o.status = StatusGone
			}
		}
		return nil
	})
}

func idsOf(objects []*object) []string {
	ids := make([]string, len(objects))
	for i, o := range objects {
		ids[i] = o.id
	}
	return ids
}

// readTags reads the tags that are wanted and not yet known, and sorts out what the stack owns.
func (r *run) readTags(ctx context.Context, s *shelf, wanted func(*object) bool) error {
	var unread []*object
	for _, o := range s.objects {
		if o.tags == nil && wanted(o) {
			unread = append(unread, o)
		}
	}
	if err := r.refreshTags(ctx, s.kind, unread); err != nil {
		return err
	}
	s.byTask = map[string][]*object{}
	s.objects = slices.DeleteFunc(s.objects, func(o *object) bool {
		if o.status == StatusGone {
			delete(s.byID, o.id)
			delete(s.byName, o.cloudName())
		} else if r.owns(o) {
			s.byTask[o.tags[tagTask]] = append(s.byTask[o.tags[tagTask]], o)
		}
		return o.status == StatusGone
	})
	return nil
}

// named returns the resource that the task names itself, or nil.
func (s *shelf) named(n *node) *object {
	if n.givenID == "" && n.givenName != "" && !n.manages() {
		return s.byName[n.givenName]
	}
	return s.byID[n.givenID]
}

// candidates returns the resources that may be the task's.
func (s *shelf) candidates(n *node) []*object {
	var found []*object
	if !n.shared {
		found = slices.Clone(s.byTask[n.ref.Name])
	}
	if o := s.named(n); o != nil && !slices.Contains(found, o) {
		found = append(found, o)
	}
	return found
}

// readEach runs read for each item in the run's pool. After a failure it starts no more.
func readEach[T any](ctx context.Context, r *run, items []T, read func(ctx context.Context, i int, item T) error) error {
	var first atomic.Pointer[error]
	flow.Each(ctx, r.pool, len(items), func(ctx context.Context, i int) {
		if first.Load() == nil {
			if err := read(ctx, i, items[i]); err != nil {
				first.CompareAndSwap(nil, &err)
			}
		}
	})
	if err := first.Load(); err != nil {
		return *err
	}
	return nil
}

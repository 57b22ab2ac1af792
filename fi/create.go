package fi

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/trueup/trueup/internal/flow"
	"github.com/trueup/trueup/internal/values"
)

// createAttempts bounds how often a create is sent that fails without leaving a resource behind.
const createAttempts = 4

// create makes the node's resource and returns once it is visible and known to be the stack's.
func (r *run) create(ctx context.Context, n *node) error {
	k, desired, tags := n.kind, r.begin(n, nil).desired, r.creationTags(n)
	k.setID(desired, "")
	o, err := r.createOnce(ctx, n, desired, tags)
	if err != nil {
		return err
	}
	r.env.Created(k.name, o.id)
	n.createdID = o.id
	if o.state == nil || o.status == StatusPending {
		latest, err := k.awaitVisible(ctx, o.id)
		if err != nil {
			return err
		}
		o.kind, o.state = k, cmp.Or(o.state, latest.state)
		o.refresh(latest)
	} else {
		if len(o.tags) == 0 && k.tagger.Read == nil {
			o.tags = tags // reading back checks them
		}
		n.staleList = true
		k.complete(o)
	}
	if err := r.confirm(ctx, n, o); err != nil {
		n.createdID = ""
		return err
	}
	n.current = o
	k.setID(n.want, o.id)
	return nil
}

// createOnce sends the create again only after it has made sure that the last one left nothing.
func (r *run) createOnce(ctx context.Context, n *node, desired Task, tags map[string]string) (o *object, err error) {
	for attempt := 1; ; attempt++ {
		err = n.kind.writing(ctx, "Create", func() (err error) {
			o, err = n.kind.create(ctx, desired, maps.Clone(tags))
			return err
		})
		if err == nil && o.id == "" {
			return nil, fmt.Errorf("%s.Create returned no ID", n.kind.name)
		}
		if !flow.Uncertain(err) || ctx.Err() != nil {
			return o, err
		}
		lookErr := flow.Settle(ctx, "the outcome of a create whose reply was lost", func(ctx context.Context) (_ bool, err error) {
			o, err = r.lookFor(ctx, n)
			return o != nil, err
		})
		switch {
		case lookErr == nil:
			return o, nil
		case !is[*TimeoutError](lookErr):
			return nil, fmt.Errorf("%w; then, looking for the resource: %w", err, lookErr)
		case attempt == createAttempts:
			return nil, err
		}
	}
}

// lookFor returns a resource of the task that has appeared since the plan, or nil.
func (r *run) lookFor(ctx context.Context, n *node) (*object, error) {
	k, parent := n.kind, ""
	if k.parent != nil {
		parent = values.ID(k.parent.of(n.want).Interface().(Task))
	}
	found, err := k.find(ctx, r.query(parent))
	found = slices.DeleteFunc(found, func(o *object) bool {
		return r.shelves[k].byID[o.id] != nil || o.status >= StatusDeleting || len(r.misfits(n, o, nil)) > 0
	})
	for batch := range slices.Chunk(found, tagBatch) {
		var tags map[string]map[string]string
		if k.tagger.Read != nil {
			if tags, err = k.fetchTags(ctx, idsOf(batch)); err != nil {
				return nil, err
			}
		}
		for _, o := range batch {
			if tags != nil {
				o.setTags(tags[o.id])
			}
			if r.owns(o) && o.ref() == n.ref {
				return o, nil
			}
		}
	}
	return nil, err
}

func (k *Kind) awaitVisible(ctx context.Context, id string) (o *object, err error) {
	err = flow.Settle(ctx, id+" to appear in reads", func(ctx context.Context) (_ bool, err error) {
		o, err = k.get(ctx, id)
		return o != nil, err
	})
	return o, err
}

// confirm reads a new resource's tags before anything else is written to it: ELBv2 answers a create
// that matches an existing resource with that resource, whoever owns it.
func (r *run) confirm(ctx context.Context, n *node, o *object) error {
	err := flow.Settle(ctx, "the tags of "+o.id, func(ctx context.Context) (bool, error) {
		err := r.readNewTags(ctx, o)
		return len(o.tags) > 0, err
	})
	if err != nil && !is[*TimeoutError](err) {
		return err
	}
	if !r.owns(o) || o.ref() != n.ref {
		return &ConflictError{Task: n.ref, ID: o.id, Fix: "if it exists and is somebody else's, change the task or use it with Shared or Adopt",
			Problem: "the create was answered with " + o.id + ", which does not carry this task's tags"}
	}
	return nil
}

// readNewTags reads the tags of a new resource, unless it came with them.
func (r *run) readNewTags(ctx context.Context, o *object) error {
	if o.kind.tagger.Read != nil {
		tags, err := r.shelves[o.kind].confirmer.read(ctx, o.kind, o.id)
		o.setTags(tags)
		return err
	}
	if len(o.tags) > 0 {
		return nil
	}
	latest, err := o.kind.get(ctx, o.id)
	if latest != nil {
		o.refresh(latest)
	}
	return err
}

// confirmer reads the tags of new resources in batches. Each reader first goes to the back of the
// pool's queue, so that the creates that are in line can join its batch.
type confirmer struct {
	mu   sync.Mutex
	open *tagRead
}

type tagRead struct {
	ids     []string
	started bool
	done    chan struct{}
	tags    map[string]map[string]string
	err     error
}

func (c *confirmer) read(ctx context.Context, k *Kind, id string) (map[string]string, error) {
	c.mu.Lock()
	first := c.open == nil || c.open.started || len(c.open.ids) == tagBatch
	if first {
		c.open = &tagRead{done: make(chan struct{})}
	}
	batch := c.open
	batch.ids = append(batch.ids, id)
	c.mu.Unlock()

	if first {
		flow.Yield(ctx, func() {})
		c.mu.Lock()
		batch.started = true
		c.mu.Unlock()
		batch.tags, batch.err = k.fetchTags(ctx, batch.ids)
		close(batch.done)
	} else {
		flow.Yield(ctx, func() { <-batch.done })
	}
	return batch.tags[id], batch.err
}

package fi

import (
	"context"
	"slices"

	"github.com/trueup/trueup/internal/flow"
)

// needsDetail reports whether comparing the node calls for the detail.
func (n *node) needsDetail(d *detail) bool {
	return slices.ContainsFunc(d.fields, func(f *field) bool {
		return n.compares(f) && (f.collection == nil || n.concerned(f, n.current))
	})
}

func (o *object) readDetail(ctx context.Context, d *detail) error {
	if o.read == nil {
		o.read = map[*detail]bool{}
	}
	err := o.kind.reading(ctx, "Read"+d.fields[0].name, func() error { return d.read(ctx, o) })
	o.read[d] = err == nil
	return err
}

// readDetails reads the details of the resources that matched a task.
func (r *run) readDetails(ctx context.Context) error {
	byObject := map[*object][]*node{} // two tasks may share a resource
	var objects []*object
	for _, n := range r.nodes {
		if o := n.current; o != nil && n.lifecycle != LifecycleIgnore && n.denied == nil && len(n.kind.details) > 0 {
			if byObject[o] == nil {
				objects = append(objects, o)
			}
			byObject[o] = append(byObject[o], n)
		}
	}
	return readEach(ctx, r, objects, func(ctx context.Context, _ int, o *object) error {
		for _, n := range byObject[o] {
			for _, d := range n.kind.details {
				if o.read[d] || !n.needsDetail(d) {
					continue
				}
				if err := o.readDetail(ctx, d); n.tolerant() && flow.Denied(err) {
					n.denied = err
				} else if err != nil {
					return taskError(n.ref, "reading "+d.fields[0].name, err)
				}
			}
		}
		return nil
	})
}

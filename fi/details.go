package fi

import (
	"cmp"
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
	return o.kind.reading(ctx, "Read"+d.fields[0].name, func() error { return d.read(ctx, o) })
}

// detailRead is one detail of one resource. Those of a resource are read side by side.
type detailRead struct {
	object *object
	detail *detail
}

// readDetails reads the details of the resources that matched a task.
func (r *run) readDetails(ctx context.Context) error {
	var reads []detailRead
	askers := map[detailRead][]*node{} // two tasks may share a resource
	for _, n := range r.nodes {
		if n.current == nil || n.lifecycle == LifecycleIgnore || n.denied != nil {
			continue
		}
		for _, d := range n.kind.details {
			if read := (detailRead{n.current, d}); !r.detailsRead[read] && n.needsDetail(d) {
				if askers[read] == nil {
					reads = append(reads, read)
				}
				askers[read] = append(askers[read], n)
			}
		}
	}
	denials := make([]error, len(reads))
	err := readEach(ctx, r, reads, func(ctx context.Context, i int, read detailRead) error {
		denials[i] = read.object.readDetail(ctx, read.detail)
		for _, n := range askers[read] {
			if denials[i] != nil && (!n.tolerant() || !flow.Denied(denials[i])) {
				return taskError(n.ref, "reading "+read.detail.fields[0].name, denials[i])
			}
		}
		return nil
	})
	for i, read := range reads {
		r.detailsRead[read] = denials[i] == nil
		for _, n := range askers[read] {
			n.denied = cmp.Or(n.denied, denials[i])
		}
	}
	return err
}

// rereadDetails reads the written details of the tasks that pick selects.
func (r *run) rereadDetails(ctx context.Context, nodes []*node, pick func(*node) bool) error {
	var reads []detailRead
	for _, n := range nodes {
		for _, d := range n.kind.details {
			if n.stale[d] && pick(n) {
				reads = append(reads, detailRead{n.current, d})
			}
		}
	}
	return readEach(ctx, r, reads, func(ctx context.Context, _ int, read detailRead) error {
		return read.object.readDetail(ctx, read.detail)
	})
}

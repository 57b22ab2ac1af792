package fi_test

import (
	"context"
	"fmt"
	"io"
	"maps"
	"testing"

	"github.com/trueup/trueup/fi"
)

func TestSharedIsCheckedAndTaggedOnly(t *testing.T) {
	inWorld(t, permissive, func(w *world) {
		r := w.seed(record{kind: "net", zone: "a", size: "1", tags: kv{"theirs": "1"}})
		net := &Net{Name: "n", Shared: true, ID: r.id, Zone: "a", Tags: kv{"ours": "1"}}
		w.apply(net, &Box{Name: "b", Net: net})
		refused[*fi.MismatchError](w, list{&Net{Name: "n", Shared: true, ID: r.id, Size: "2"}}, "Size: 1 -> 2")
		refused[*fi.NotFoundError](w, list{&Net{Name: "n", Shared: true, ID: "net-9"}}, "net-9")
		w.destroy()
		w.wrote("delete box b")
		equal(w, fmt.Sprint(r.tags), "map[ours:1 theirs:1]")

		theirs, box := w.seed(record{kind: "box", name: "x"}), &Box{Name: "b", Shared: true, CloudName: "x"}
		equal(w, w.apply(box).ID(box), theirs.id)
		refused[*fi.ConflictError](w, list{&Box{Name: "b", CloudName: "x"}}, "not this stack's")
	})
}

func TestAdoption(t *testing.T) {
	inWorld(t, permissive, func(w *world) {
		r := w.seed(record{kind: "net", zone: "a", tags: kv{"trueup:stack": "other"}})
		net := &Net{Name: "n", ID: r.id, Adopt: true, Zone: "a", Size: "2"}
		refused[*fi.ConflictError](w, list{net}, `the stack "other"`)
		clear(r.tags)
		refused[*fi.ConflictError](w, list{&Net{Name: "n", ID: r.id}}, "Adopt")
		refused[*fi.MismatchError](w, list{&Net{Name: "n", ID: r.id, Adopt: true, Zone: "b"}}, "must not replace")
		for i := range 9 {
			r.tags[fmt.Sprint(i)] = ""
		}
		refused[*fi.FieldError](w, list{net}, "limit of 10")
		clear(r.tags)
		equal(w, w.apply(net).Steps[0].Action, fi.ActionAdopt)
		equal(w, r.size, "2")
		w.destroy()
		equal(w, w.String(), "")
	})
}

func TestTwinInUseStaysElseTheLowestID(t *testing.T) {
	for busy, want := range map[bool]string{false: "net-1", true: "net-2"} {
		inWorld(t, fi.Options{}, func(w *world) {
			net := &Net{Name: "n"}
			first := w.records[w.apply(net).ID(net)]
			w.seed(record{kind: "net", tags: maps.Clone(first.tags), busy: busy})
			equal(w, w.apply(net).ID(net), want)
			equal(w, len(w.records), 1)
		})
	}
}

func TestCreateAnsweredWithSomebodyElsesResource(t *testing.T) {
	for _, tags := range []kv{nil, {"trueup:stack": "other", "trueup:task": "x"}} {
		inWorld(t, permissive, func(w *world) {
			box, net := w.seed(record{kind: "box", tags: tags}), w.seed(record{kind: "net", tags: tags})
			w.box.Create = func(context.Context, *Box, kv) (fi.Resource[Box], error) {
				return fi.Resource[Box]{ID: box.id, State: &Box{}}, nil
			}
			w.net.Create = func(context.Context, *Net, kv) (fi.Resource[Net], error) { return fi.Resource[Net]{ID: net.id}, nil }
			refused[*fi.ConflictError](w, list{&Box{Name: "x", Size: "2"}}, box.id)
			refused[*fi.ConflictError](w, list{&Net{Name: "x", Size: "2"}}, net.id)
		})
	}
}

func TestLostReplyToCreateLeavesNoTwin(t *testing.T) {
	inWorld(t, permissive, func(w *world) {
		w.after = func(string) error { return io.ErrUnexpectedEOF }
		net := &Net{Name: "n"}
		w.apply(net, &Box{Name: "b", Net: net})
		w.wrote("create net n", "create box b")
	})
}

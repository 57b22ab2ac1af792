package fi_test

import (
	"fmt"
	"testing"

	"github.com/trueup/trueup/fi"
)

func TestMergeKeepsOthersEntriesAndExactDoesNot(t *testing.T) {
	inWorld(t, permissive, func(w *world) {
		net := &Net{Name: "n", Tags: kv{"a": "1", "b": "2"}, Routes: []string{"a", "b", "a"}}
		box := &Box{Name: "b", Attrs: kv{"color": "red", "speed": "2"}}
		result := w.apply(net, box)
		n, b := w.records[result.ID(net)], w.records[result.ID(box)]
		n.tags["c"], n.tags["aws:d"], n.routes, b.attrs["mode"] = "3", "4", append(n.routes, "c"), "manual"
		held := func() string {
			return fmt.Sprintf("%s%s%s%s %v %v", n.tags["a"], n.tags["b"], n.tags["c"], n.tags["aws:d"], n.routes, b.attrs)
		}
		net.Tags, net.Routes, box.Attrs = kv{"a": "1"}, []string{"a"}, kv{"color": "red"}
		w.apply(net, box)
		equal(w, held(), "134 [a c] map[color:red mode:manual speed:1]")
		net.TagPolicy, net.RoutePolicy, box.AttrPolicy = fi.Exact, fi.Exact, fi.Exact
		w.apply(net, box)
		equal(w, held(), "14 [a] map[color:red mode:auto speed:1]")
	})
}

func TestCollectionsSurviveCrashes(t *testing.T) {
	many := kv{}
	for i := range 40 {
		many[fmt.Sprint(i)] = "x"
	}
	for name, move := range map[string][2]fi.Task{
		"tags":       {&Net{Name: "n", Tags: kv{"a": "1", "b": "2"}}, &Net{Name: "n", Tags: kv{"b": "3", "c": "4"}}},
		"last tag":   {&Box{Name: "b", Tags: kv{"a": "1"}}, &Box{Name: "b"}},
		"attributes": {&Box{Name: "b", Attrs: kv{"color": "red"}}, &Box{Name: "b", Attrs: kv{"speed": "2"}}},
		"spill":      {&Box{Name: "b"}, &Box{Name: "b", Attrs: many}},
		"set":        {&Net{Name: "n", Routes: []string{"a", "b"}}, &Net{Name: "n", Routes: []string{"b", "c"}}},
	} {
		t.Run(name, func(t *testing.T) { survivesCrashes(t, move[:1], move[1:]) })
	}
}

func TestIgnoreFields(t *testing.T) {
	inWorld(t, permissive, func(w *world) {
		net := &Net{Name: "n", Zone: "a", Size: "1K", Tags: kv{"k": "1"}, TagPolicy: fi.Exact}
		r := w.records[w.apply(net).ID(net)]
		r.zone, r.size, r.tags["k"], r.tags["x"] = "b", "1M", "2", "3"
		net.Size, net.IgnoreFields = "5K", []string{" zone", "Size.Unit", "Tags.k"}
		w.apply(net)
		equal(w, r.zone+" "+r.size+" "+r.tags["k"]+r.tags["x"], "b 5M 2")
	})
}

package fi_test

import (
	"fmt"
	"testing"

	"github.com/trueup/trueup/fi"
)

func TestLifecycleIgnore(t *testing.T) {
	inWorld(t, permissive, func(w *world) {
		net := &Net{Name: "n", Zone: "other", Lifecycle: fi.LifecycleIgnore}
		box := &Box{Name: "b", Net: net}
		refused[*fi.NotFoundError](w, list{net, box}, "Box/b needs it")
		w.apply(&Net{Name: "n", Zone: "a"})
		w.apply(net)
		w.wrote()
		equal(w, w.records[w.apply(net, box).ID(box)].uses[0], "net-1")
	})
}

func TestLifecyclesThatOnlyCheck(t *testing.T) {
	inWorld(t, permissive, func(w *world) {
		strict := &Net{Name: "n", Size: "2", Lifecycle: fi.LifecycleExistsAndValidates}
		lax := &Net{Name: "n", Size: "2", Lifecycle: fi.LifecycleExistsAndWarnIfChanges}
		refused[*fi.NotFoundError](w, list{strict})
		refused[*fi.NotFoundError](w, list{lax})
		w.apply(&Net{Name: "n", Size: "1"})
		refused[*fi.MismatchError](w, list{strict}, "Size: 1 -> 2")
		w.mentions(fmt.Sprint(w.apply(lax).Warnings), "Size: 1 -> 2")
		w.wrote()
		strict.Size = "1"
		equal(w, w.apply(strict).ID(strict), "net-1")
	})
}

func TestLifecycleWarnIfInsufficientAccess(t *testing.T) {
	for _, call := range []string{"read net", "create net"} {
		inWorld(t, fi.Options{}, func(w *world) {
			net := &Net{Name: "n", Lifecycle: fi.LifecycleWarnIfInsufficientAccess}
			w.fail(call, apiError("AccessDenied"))
			result, err := w.try(net, &Box{Name: "free"})
			w.ok(err)
			w.mentions(fmt.Sprint(result.Warnings), "Net/n", "AccessDenied")
			w.wrote("create box free")
			refused[*fi.NotFoundError](w, list{net, &Box{Name: "b", Net: net}}, "Box/b needs it")
			refused[*fi.TaskError](w, list{&Net{Name: "n"}}, "AccessDenied")
			w.fail(call, apiError("Broken"))
			refused[*fi.TaskError](w, list{net}, "Broken")
		})
	}
}

package fi_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/trueup/trueup/fi"
)

// Link is a task type over a cloud that costs next to nothing, which leaves the engine's own work.
type Link struct {
	Name, ID string
	Previous *Link
}

func (t *Link) TaskName() string { return t.Name }

func linkStack(b *testing.B) *fi.Stack {
	var (
		mu    sync.Mutex
		links = map[string]fi.Resource[Link]{}
	)
	kind, err := fi.Define(fi.Definition[Link]{
		Fields: func(r *fi.Rules[Link], t *Link) { r.Replace(&t.Previous) },
		List: func(context.Context, fi.Query) (all []fi.Resource[Link], _ error) {
			mu.Lock()
			defer mu.Unlock()
			for _, r := range links {
				all = append(all, r)
			}
			return all, nil
		},
		Create: func(_ context.Context, t *Link, tags map[string]string) (fi.Resource[Link], error) {
			mu.Lock()
			defer mu.Unlock()
			r := fi.Resource[Link]{ID: "link-" + t.Name, State: &Link{}, Tags: tags}
			if t.Previous != nil {
				r.State.Previous = &Link{ID: t.Previous.ID}
			}
			links[r.ID] = r
			return r, nil
		},
		Delete: func(_ context.Context, r fi.Resource[Link]) error {
			mu.Lock()
			defer mu.Unlock()
			delete(links, r.ID)
			return nil
		},
		Tags: fi.Tagger{
			Set:    func(context.Context, string, map[string]string) error { return errors.ErrUnsupported },
			Remove: func(context.Context, string, []string) error { return errors.ErrUnsupported },
		},
	})
	if err != nil {
		b.Fatal(err)
	}
	return fi.NewStack("bench", fi.Options{}, kind)
}

// BenchmarkEngine creates the tasks, applies them again and destroys them.
func BenchmarkEngine(b *testing.B) {
	for _, shape := range []string{"wide", "deep"} {
		for _, n := range []int{100, 1000, 10000} {
			tasks := []fi.Task{&Link{Name: "0"}}
			for i := 1; i < n; i++ {
				previous := tasks[0]
				if shape == "deep" {
					previous = tasks[i-1]
				}
				tasks = append(tasks, &Link{Name: fmt.Sprint(i), Previous: previous.(*Link)})
			}
			b.Run(fmt.Sprint(shape, "/", n), func(b *testing.B) {
				for b.Loop() {
					stack := linkStack(b)
					_, first := stack.Apply(b.Context(), tasks...)
					_, again := stack.Apply(b.Context(), tasks...)
					_, last := stack.Destroy(b.Context())
					if err := errors.Join(first, again, last); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

package store

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"
)

type item struct{ id, colour string }

var (
	items    = NewTable[item]()
	byColour = NewIndex(items, func(i item) []string { return []string{i.colour} })
	colours  = []string{"red", "green", "blue"}
)

// Random updates, a quarter of them failing, must leave at every lag what a
// plain map held at that time.
func TestViewsAgreeWithSnapshots(t *testing.T) {
	for _, history := range []int{0, 5} {
		synctest.Test(t, func(t *testing.T) {
			random, db := rand.New(rand.NewPCG(1, 2)), New(time.Duration(history)*time.Second)
			snapshots := []map[string]item{{}}
			for range 500 {
				time.Sleep(time.Second)
				snapshots = append(snapshots, updateAtRandom(db, random, snapshots[len(snapshots)-1]))
				for lag := range min(history+1, len(snapshots)) {
					checkView(t, db, time.Duration(lag)*time.Second, snapshots[len(snapshots)-1-lag])
				}
			}
		})
	}
}

func updateAtRandom(db *DB, random *rand.Rand, before map[string]item) map[string]item {
	after := maps.Clone(before)
	err := db.Update(func() error {
		for range random.IntN(5) {
			id := fmt.Sprint(random.IntN(8))
			if random.IntN(2) == 0 {
				items.Delete(db, id)
				delete(after, id)
			} else {
				after[id] = item{id, colours[random.IntN(len(colours))]}
				items.Put(db, id, after[id])
			}
		}
		if random.IntN(4) == 0 {
			return errors.New("refused")
		}
		return nil
	})
	if err != nil {
		return before
	}
	return after
}

func checkView(t *testing.T, db *DB, lag time.Duration, want map[string]item) {
	t.Helper()
	listed, indexed := map[string]item{}, map[string]item{}
	_ = db.View(lag, func() error {
		for _, i := range items.After(db, 0) {
			listed[i.id] = i
		}
		for _, colour := range colours {
			for _, i := range byColour.After(db, colour, 0) {
				indexed[i.id] = item{i.id, colour}
			}
		}
		return nil
	})
	if !maps.Equal(listed, want) || !maps.Equal(indexed, want) {
		t.Fatalf("%v ago: listed %v, indexed %v, want %v", lag, listed, indexed, want)
	}
}

func TestDeletedRowsAreForgotten(t *testing.T) {
	db := New(0)
	for _, write := range []func(){
		func() { items.Put(db, "a", item{"a", "red"}) },
		func() { items.Put(db, "a", item{"a", "blue"}) },
		func() { items.Delete(db, "a") },
	} {
		_ = db.Update(func() error { write(); return nil })
	}
	if rs := items.in(db); len(rs.byID)+len(rs.ordered.entries)+len(rs.indexed)+len(db.replaced) > 0 {
		t.Errorf("still held: %+v, and %d replaced versions", rs, len(db.replaced))
	}
}

package store

import (
	"cmp"
	"iter"
	"slices"
	"time"
)

// Table names a set of values of type T, each under a unique ID.
type Table[T any] struct {
	indexes []*Index[T]
}

// NewTable declares a table.
func NewTable[T any]() *Table[T] { return &Table[T]{} }

// rows is what one DB holds of one table.
type rows[T any] struct {
	byID    map[string]*row[T]
	live    int // rows whose newest version is a value
	ordered rowSet[T]
	indexed map[indexKey[T]]*rowSet[T]
}

type row[T any] struct {
	id       string
	position Position
	versions []version[T] // oldest first
}

type version[T any] struct {
	at    time.Time
	value *T // nil once deleted
}

// visible returns the value that the call in progress sees, or nil.
func (r *row[T]) visible(db *DB) *T {
	if r == nil {
		return nil
	}
	for _, v := range slices.Backward(r.versions) {
		if !db.past || !v.at.After(db.now) {
			return v.value
		}
	}
	return nil
}

func (t *Table[T]) in(db *DB) *rows[T] {
	rs, ok := db.tables[t].(*rows[T])
	if !ok {
		rs = &rows[T]{byID: map[string]*row[T]{}, indexed: map[indexKey[T]]*rowSet[T]{}}
		db.tables[t] = rs
	}
	return rs
}

// Get returns the value under id.
func (t *Table[T]) Get(db *DB, id string) (value T, ok bool) {
	if v := t.in(db).byID[id].visible(db); v != nil {
		return *v, true
	}
	return value, false
}

// Len returns the number of values at present, even inside a view of the past.
func (t *Table[T]) Len(db *DB) int { return t.in(db).live }

// After lists the values that were created after a position, oldest first.
// Position 0 lists all.
func (t *Table[T]) After(db *DB, after Position) iter.Seq2[Position, T] {
	return t.in(db).ordered.after(db, after, func(*T) bool { return true })
}

// Among is [Table.After] for the given IDs only. It skips those that are absent.
func (t *Table[T]) Among(db *DB, ids []string, after Position) iter.Seq2[Position, T] {
	var set rowSet[T]
	byID := t.in(db).byID
	for _, id := range ids {
		if r := byID[id]; r != nil {
			set.entries = append(set.entries, entry[T]{row: r, holds: 1})
		}
	}
	slices.SortFunc(set.entries, func(a, b entry[T]) int { return cmp.Compare(a.row.position, b.row.position) })
	set.entries = slices.Compact(set.entries)
	return set.after(db, after, func(*T) bool { return true })
}

// Put creates or replaces the value under id.
func (t *Table[T]) Put(db *DB, id string, value T) { t.write(db, id, &value) }

// Delete removes the value under id, if there is one.
func (t *Table[T]) Delete(db *DB, id string) {
	if t.in(db).byID[id].visible(db) != nil {
		t.write(db, id, nil)
	}
}

func (t *Table[T]) write(db *DB, id string, value *T) {
	if !db.writing {
		panic("store: write inside a view")
	}
	rs := t.in(db)
	r, live := rs.byID[id], rs.live
	if r.visible(db) != nil {
		rs.live--
	}
	if value != nil {
		rs.live++
	}
	if r == nil {
		db.last++
		r = &row[T]{id: id, position: db.last}
		rs.byID[id] = r
		rs.ordered.hold(r)
	} else {
		db.replaced = append(db.replaced, replacement{db.now, func() { t.drop(rs, r, 0) }})
	}
	r.versions = append(r.versions, version[T]{db.now, value})
	for key := range t.keys(value) {
		rs.hold(key, r)
	}
	db.undo = append(db.undo, func() {
		t.drop(rs, r, len(r.versions)-1)
		rs.live = live
	})
}

// drop forgets one version of a row, and the row when no value is left in it.
func (t *Table[T]) drop(rs *rows[T], r *row[T], i int) {
	if rs.byID[r.id] != r {
		return
	}
	for key := range t.keys(r.versions[i].value) {
		rs.release(key, r)
	}
	r.versions = slices.Delete(r.versions, i, i+1)
	if len(r.versions) == 0 || len(r.versions) == 1 && r.versions[0].value == nil {
		delete(rs.byID, r.id)
		rs.ordered.release(r)
	}
}

package core

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"iter"

	"github.com/trueup/trueup/cloudmock/internal/store"
)

// Cursor is where a page starts.
type Cursor struct {
	// After is the position of the last item so far, or 0.
	After store.Position
	// Filled keeps the page from being left empty on purpose. That holds after a
	// page that was, and a call that names its resources sets it.
	Filled bool
}

// Page takes up to size items, or all of them if size is 0, unless the region's
// settings make it fewer. If more may remain, it also returns a token for
// [Region.Resume]. The items must start after from. Listing names what is listed,
// so that one listing refuses the tokens of another.
func Page[T any](r *Region, listing string, from Cursor, items iter.Seq2[store.Position, T], size int) (page []T, token *string) {
	page = []T{}
	if r.leavesEmpty(listing, from) {
		return page, r.token(listing, Cursor{After: from.After, Filled: true})
	}
	if r.PageSize > 0 && (size == 0 || size > r.PageSize) {
		size = r.PageSize
	}
	var last store.Position
	for position, item := range items {
		if size > 0 && len(page) == size {
			return page, r.token(listing, Cursor{After: last})
		}
		page, last = append(page, item), position
	}
	return page, nil
}

// leavesEmpty picks the first page, which every listing has, and a quarter of the others.
func (r *Region) leavesEmpty(listing string, from Cursor) bool {
	if !r.EmptyPages || from.Filled {
		return false
	}
	return from.After == 0 || r.FixedID(fmt.Sprint("empty/", listing, "/", from.After), 1) < "4"
}

// Resume returns where a listing goes on, or false if the token is not one that
// [Page] gave for it. No token means the start.
func (r *Region) Resume(listing string, token *string) (Cursor, bool) {
	if token == nil || *token == "" {
		return Cursor{}, true
	}
	raw, err := base64.RawURLEncoding.DecodeString(*token)
	if err != nil || len(raw) < 9 {
		return Cursor{}, false
	}
	from := Cursor{After: store.Position(binary.BigEndian.Uint64(raw)), Filled: raw[8] == 1}
	return from, *r.token(listing, from) == *token
}

func (r *Region) token(listing string, from Cursor) *string {
	raw := append(binary.BigEndian.AppendUint64(nil, uint64(from.After)), 0)
	if from.Filled {
		raw[8] = 1
	}
	token := base64.RawURLEncoding.EncodeToString(append(raw, r.FixedID(listing+string(raw), 16)...))
	return &token
}

// Where lists the items that keep accepts.
func Where[T any](items iter.Seq2[store.Position, T], keep func(T) bool) iter.Seq2[store.Position, T] {
	return func(yield func(store.Position, T) bool) {
		for position, item := range items {
			if keep(item) && !yield(position, item) {
				return
			}
		}
	}
}

// Map returns convert of each item. The result is never nil.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

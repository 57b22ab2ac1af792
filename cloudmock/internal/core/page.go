package core

import (
	"encoding/base64"
	"encoding/binary"
	"iter"

	"github.com/trueup/trueup/cloudmock/internal/store"
)

// Page takes up to size items, or all of them if size is 0. If more remain, it
// also returns a token for [Region.Resume]. Listing names what is listed, so
// that one listing refuses the tokens of another.
func Page[T any](r *Region, listing string, items iter.Seq2[store.Position, T], size int) (page []T, token *string) {
	page = []T{}
	var last store.Position
	for position, item := range items {
		if size > 0 && len(page) == size {
			next := r.token(listing, last)
			return page, &next
		}
		page, last = append(page, item), position
	}
	return page, nil
}

// Resume returns the position after which a listing goes on, or false if the
// token is not one that [Page] gave for it. No token means the start.
func (r *Region) Resume(listing string, token *string) (store.Position, bool) {
	if token == nil || *token == "" {
		return 0, true
	}
	raw, err := base64.RawURLEncoding.DecodeString(*token)
	if err != nil || len(raw) < 8 {
		return 0, false
	}
	position := store.Position(binary.BigEndian.Uint64(raw))
	return position, r.token(listing, position) == *token
}

func (r *Region) token(listing string, after store.Position) string {
	raw := binary.BigEndian.AppendUint64(nil, uint64(after))
	raw = append(raw, r.FixedID(listing+string(raw), 16)...)
	return base64.RawURLEncoding.EncodeToString(raw)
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

package core

import (
	"testing"

	"github.com/trueup/trueup/cloudmock/internal/store"
)

// FuzzPageToken checks that a token resumes its own listing where it stopped, and that nothing else does.
func FuzzPageToken(f *testing.F) {
	f.Add("vpc", "subnet", uint64(7), false, "AAAAAAAAAAcA", uint(0), byte('B'))
	f.Add("", "\x00", uint64(1<<63), true, "\n", uint(33), byte('\n'))
	f.Fuzz(func(t *testing.T, listing, other string, after uint64, filled bool, text string, at uint, b byte) {
		r, want := NewRegion("1", "us-east-1", Settings{}), Cursor{After: store.Position(after), Filled: filled}
		token := r.token(listing, want)
		if got, ok := r.Resume(listing, token); !ok || got != want {
			t.Fatalf("%q resumes at %v (%t), want %v", *token, got, ok, want)
		}
		if _, ok := r.Resume(other, token); ok && other != listing {
			t.Errorf("%q takes the token of %q", other, listing)
		}
		for _, foreign := range []*Region{NewRegion("2", r.Name, Settings{}), NewRegion(r.Account, "eu-west-1", Settings{})} {
			if _, ok := foreign.Resume(listing, token); ok {
				t.Errorf("account %s in %s takes another's token", foreign.Account, foreign.Name)
			}
		}
		at %= uint(len(*token))
		head, tail := (*token)[:at], (*token)[at:]
		for _, forged := range []string{text, head, head + string(b) + tail[1:], head + text + tail, *token + text} {
			if _, ok := r.Resume(listing, &forged); ok && forged != "" && forged != *token {
				t.Errorf("the forged token %q is taken", forged)
			}
		}
	})
}

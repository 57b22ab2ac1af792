package ledger

import (
	"maps"
	"slices"
	"strconv"
	"testing"
)

func TestStoredFormat(t *testing.T) {
	l := Ledger{}
	l.Add("team")
	l.Add("env")
	if got, want := l.Tags("l"), map[string]string{"l": "w5zutpy7zkfsfug3"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !l.Has("team") || l.Has("Team") {
		t.Error("Has does not tell keys apart")
	}
}

func TestSpillAndShrink(t *testing.T) {
	l := Ledger{}
	for i := range 33 {
		l.Add(strconv.Itoa(i))
	}
	tags := l.Tags("l")
	if len(tags) != TagCount(33) || len(tags["l"]) != 256 || tags["l:2"] != "yi2wa2pj" {
		t.Fatalf("got %v", tags)
	}
	tags["longer"], tags["l:3"] = "abcdefgh", "cut"
	if got := Read("l", tags); !maps.Equal(got, l) {
		t.Errorf("read back %v", got)
	}
	delete(l, tags["l:2"])
	if set, remove := l.Store("l", tags); len(set) != 0 || !slices.Equal(remove, []string{"l:2", "l:3"}) {
		t.Errorf("sets %v and removes %v", set, remove)
	}
}

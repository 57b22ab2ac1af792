package main

import (
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatalf("%v, after:\n%s", err, &out)
	}
	rest := out.String()
	for _, want := range []string{
		"start m3, version 1", "m2, leaving 2 joined", "m3, leaving 2 joined", "m5 has not joined",
		"resumes", "m1, leaving 2 joined", "start m6, version 2", "3 members have joined",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("want %q next in:\n%s", want, &out)
		}
	}
}

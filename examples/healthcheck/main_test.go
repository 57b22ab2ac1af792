package main

import (
	"strings"
	"testing"

	"github.com/trueup/trueup/cloudmock"
)

func TestRun(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), cloudmock.New(cloudmock.Options{}).Config(), &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"TCP -> HTTPS", "(same ARN): true", "300 -> 30", "No changes.", "Cleaned up 2"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("want %q in:\n%s", want, &out)
		}
	}
}

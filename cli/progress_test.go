package cli

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
)

func TestColourFollowsTheEnvironment(t *testing.T) {
	plan := &fi.Plan{Warnings: []string{"a\x1b[2J"}, Steps: []fi.Step{{
		Action: fi.ActionReplace, Task: fi.TaskRef{Kind: "VPC", Name: "main"}, ID: "vpc-1",
		Diffs: []fi.Diff{{Field: "CIDR", Old: "a", New: "b", Replaces: true}},
	}}}
	show := func(term, noColour string) (text string, live bool) {
		t.Setenv("TERM", term)
		t.Setenv("NO_COLOR", noColour)
		out := newTerminal(nil, func() (int, int) { return 80, 24 })
		return diff(out, plan), out.size != nil
	}
	text, _ := show("xterm", "")
	contains(t, text, "\x1b[35m+/- replace VPC/main", "    \x1b[33m~\x1b[0m CIDR: a -> b\x1b[31m  # forces replacement\x1b[0m\n")
	if text, live := show("xterm", "1"); strings.Contains(text, "\x1b") || !live {
		t.Errorf("with NO_COLOR: live is %v, and the diff %q", live, text)
	}
	if text, live := show("dumb", ""); strings.Contains(text, "\x1b") || live {
		t.Errorf("on a dumb terminal: live is %v, and the diff %q", live, text)
	}
}

func TestFramesFitTheTerminal(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {20, 5}, {2, 1}} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			p := newProgress(&screen{w: &out, size: func() (int, int) { return size[0], size[1] }})
			p.during(t.Context(), func() {
				for _, typ := range []fi.EventType{fi.EventPlanned, fi.EventStarted, fi.EventWaiting, fi.EventWritten, fi.EventFinished} {
					for i := range 200 {
						step := fi.Step{Action: fi.ActionCreate, Task: fi.TaskRef{Kind: "VPC", Name: fmt.Sprint(i)}}
						p.handle(t.Context(), fi.Event{Type: typ, StepResult: fi.StepResult{Step: step, Outcome: fi.OutcomeDone, Detail: strings.Repeat("é", 99)}})
					}
					time.Sleep(time.Second)
				}
			})
			checkFrames(t, out.String(), size[0], size[1])
			if size[0] == 80 {
				contains(t, out.String(), "VPC/0: creating (1s), waiting for é", "0 of 200 steps, 200 under way", "Reading back")
			}
			if n := strings.Count(out.String(), ": created"); n != 200 || !strings.HasSuffix(out.String(), "\x1b[J") {
				t.Errorf("want a line for each of 200 steps, got %d, and the last frame erased", n)
			}
		})
	}
}

func checkFrames(t *testing.T, output string, width, height int) {
	t.Helper()
	for _, text := range strings.Split(output, "\x1b[?7l")[1:] {
		frame, after, _ := strings.Cut(text, "\x1b[?7h")
		rows := strings.Split(frame, "\n")
		if len(rows) > height || strings.Count(after, "\x1b[A") != len(rows)-1 {
			t.Fatalf("at height %d: %q", height, text)
		}
		for _, row := range rows {
			if utf8.RuneCountInString(row) >= width {
				t.Fatalf("at width %d: %q", width, row)
			}
		}
	}
}

func TestALongWaitShowsInALog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, cloudmock.Options{Settle: 2 * time.Minute}, vpc("main", first))
		w.run("apply --yes", 0, "VPC/main: waiting for ", "VPC/main: creating (1m0s), waiting for ", "0 of 1 steps, 1 under way")
	})
}

package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/internal/values"
)

const (
	redrawEvery = 100 * time.Millisecond
	remindEvery = 30 * time.Second // in a log, so that a long wait does not look like a hang
	mostRows    = 12
)

// progress shows a run's events. A log gets a line for each. A terminal gets a line for each step that
// ends, and below those a frame of the steps under way, which is redrawn.
type progress struct {
	out *screen

	mu       sync.Mutex
	began    time.Time
	steps    map[stepKey]*activity
	active   []*activity // oldest first; may hold some that have ended
	ended    int
	stopping bool
	queued   strings.Builder // lines for the next redraw
}

type stepKey struct {
	task   fi.TaskRef
	action fi.Action
	id     string
}

// activity is what has been shown of a step.
type activity struct {
	stepKey
	started time.Time
	waitsOn string
	ended   bool
}

func (a *activity) String() string {
	text := fmt.Sprintf("%v: %s (%v)", a.task, verb(a.action, "ing"), time.Since(a.started).Truncate(time.Second))
	if a.waitsOn != "" {
		text += ", waiting for " + a.waitsOn
	}
	return text
}

func newProgress(out *screen) *progress {
	return &progress{out: out, steps: map[stepKey]*activity{}}
}

func (p *progress) live() bool { return p.out.size != nil }

// during keeps the display fresh while work runs.
func (p *progress) during(ctx context.Context, work func()) {
	p.began = time.Now()
	every, refresh := remindEvery, p.remind
	if p.live() {
		every, refresh = redrawEvery, func() { p.redraw(p.frame()) }
		defer p.redraw(nil)
	}
	var refresher sync.WaitGroup
	defer refresher.Wait()
	done := make(chan struct{})
	defer close(done)
	refresher.Go(func() {
		ticks, cancelled := time.Tick(every), ctx.Done()
		for {
			select {
			case <-done:
				return
			case <-ticks:
				p.locked(refresh)
			case <-cancelled:
				cancelled = nil
				p.locked(func() { p.stopping = true })
			}
		}
	})
	work()
}

func (p *progress) locked(fn func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fn()
}

func (p *progress) handle(ctx context.Context, e fi.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := stepKey{e.Task, e.Action, e.ID}
	if p.steps[key] == nil {
		p.steps[key] = &activity{stepKey: key}
	}
	switch a := p.steps[key]; e.Type {
	case fi.EventStarted:
		a.started, p.active = time.Now(), append(p.active, a)
		p.log(fmt.Sprintf("%v: %s", e.Task, verb(e.Action, "ing")))
	case fi.EventWaiting:
		if a.waitsOn != e.Detail {
			a.waitsOn = e.Detail
			p.log(fmt.Sprintf("%v: waiting for %s", e.Task, e.Detail))
		}
	case fi.EventWritten:
		p.end(a, green, fmt.Sprintf("%s (%v)", verb(e.Action, "ed"), e.Elapsed.Truncate(time.Second)))
	case fi.EventFinished:
		p.finish(ctx, a, e.StepResult)
	}
}

func (p *progress) finish(ctx context.Context, a *activity, step fi.StepResult) {
	switch {
	case step.Outcome == fi.OutcomeDone && a.ended: // the read-back agrees with what was shown
	case step.Outcome == fi.OutcomeSkipped && a.started.IsZero() && ctx.Err() != nil: // the summary counts these
	case step.Outcome == fi.OutcomeDone:
		p.end(a, green, ending(step))
	case step.Outcome == fi.OutcomeFailed:
		p.end(a, red, ending(step))
	default:
		p.end(a, yellow, ending(step)+": "+values.Line(step.Detail))
	}
}

func (p *progress) end(a *activity, st style, how string) {
	if !a.ended {
		a.ended = true
		p.ended++
	}
	line := fmt.Sprintf("%v: %s\n", a.task, p.out.paint(st, how))
	if p.live() {
		p.queued.WriteString(line)
	} else {
		p.out.print(line)
	}
}

// log prints a line that on a terminal the frame stands for.
func (p *progress) log(line string) {
	if !p.live() {
		p.out.print(line + "\n")
	}
}

func (p *progress) remind() {
	for _, line := range p.rows(mostRows) {
		p.log(line)
	}
}

// rows returns at most limit lines: the steps that have been under way longest, then the totals.
func (p *progress) rows(limit int) (lines []string) {
	p.active = slices.DeleteFunc(p.active, func(a *activity) bool { return a.ended })
	for _, a := range p.active[:min(len(p.active), limit-1)] {
		lines = append(lines, "  "+a.String())
	}
	status := fmt.Sprintf("%d of %d steps, %d under way", p.ended, len(p.steps), len(p.active))
	switch {
	case p.stopping:
		status = "Stopping; Ctrl-C again to quit at once"
	case len(p.steps) == 0:
		status = "Reading the cloud again"
	case p.ended == len(p.steps):
		status = "Reading back what was written"
	}
	return append(lines, fmt.Sprintf("%s (%v)", status, time.Since(p.began).Truncate(time.Second)))
}

// frame returns the rows that fit the terminal at its present size.
func (p *progress) frame() []string {
	width, height := p.out.size()
	lines := p.rows(max(1, min(mostRows, height-1)))
	for i, line := range lines {
		if runes := []rune(line); len(runes) >= width {
			lines[i] = string(runes[:max(0, width-2)]) + "…"
		}
	}
	return lines
}

// redraw replaces the last frame with the queued lines and a new frame. It leaves the cursor at the
// frame's start, so that erasing needs no count of lines, which a resize would spoil. Wrapping is off
// within the frame, since some characters take two columns.
func (p *progress) redraw(frame []string) {
	const eraseBelow, wrapOff, wrapOn, cursorUp = "\r\x1b[J", "\x1b[?7l", "\x1b[?7h", "\x1b[A"
	text := eraseBelow + p.queued.String()
	p.queued.Reset()
	if len(frame) > 0 {
		text += wrapOff + strings.Join(frame, "\n") + wrapOn + "\r" + strings.Repeat(cursorUp, len(frame)-1)
	}
	p.out.print(text)
}

package targethealth

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const (
	defaultGateInterval    = time.Second
	defaultGateReadTimeout = 2 * time.Second
)

// A Gate is an [http.Handler] that answers 200 if its groups are OK and 503 if not, with a [Report] as JSON.
//
// However many probes come, they share one reading at a time, and reuse it until it is
// [Options.Interval] old. A failure is reused for as long, and an older answer never stands in for it.
// No probe waits longer than [Options.ReadTimeout], and one that gives up does not disturb the others.
//
// A gate asks AWS only when it is probed, and needs no closing: its goroutines end with each reading.
type Gate struct {
	query   query
	invalid error

	mu     sync.Mutex
	latest *reading
}

// A reading is shared by the probes that need it.
type reading struct {
	deadline time.Time
	done     chan struct{}
	// These are set before done is closed.
	reply   reply
	expires time.Time
}

// NewGate returns a gate for the group with this ARN. Given bad input, it answers every probe with 503
// and the cause. To learn of that at start-up, call [Check] with the same arguments.
func NewGate(client Client, arn string, opts Options) *Gate {
	opts.Interval = cmp.Or(opts.Interval, defaultGateInterval)
	opts.ReadTimeout = cmp.Or(opts.ReadTimeout, defaultGateReadTimeout)
	q, err := newQuery(client, arn, opts)
	return &Gate{query: q, invalid: err}
}

// ServeHTTP answers any path and method alike, and HEAD without the body. It forbids caching.
func (g *Gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply := g.answer(r.Context())
	header := w.Header()
	header.Set("Content-Type", "application/json")
	header.Set("Content-Length", strconv.Itoa(len(reply.body)))
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(reply.status)
	if r.Method != http.MethodHead {
		_, _ = w.Write(reply.body) // It fails only if the prober has left.
	}
}

func (g *Gate) answer(ctx context.Context) reply {
	switch {
	case g.invalid != nil:
		return refusal(g.invalid.Error())
	case g.query.client == nil:
		return refusal("targethealth: this Gate has no group: make it with NewGate")
	}
	r, finished := g.current(ctx)
	if finished {
		return r.reply
	}
	late := time.NewTimer(time.Until(r.deadline))
	defer late.Stop()
	select {
	case <-r.done:
		return r.reply
	case <-late.C:
		return refusal(fmt.Sprintf("health is unknown: AWS did not answer within %v", g.query.readTimeout()))
	case <-ctx.Done():
		return refusal("health is unknown: the probe gave up: " + ctx.Err().Error())
	}
}

// current returns a reading that is fresh or in flight, and starts one if there is none.
func (g *Gate) current(ctx context.Context) (r *reading, finished bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if r := g.latest; r != nil {
		select {
		case <-r.done:
			if time.Now().Before(r.expires) {
				return r, true
			}
		default:
			return r, false
		}
	}
	g.latest = &reading{deadline: time.Now().Add(g.query.readTimeout()), done: make(chan struct{})}
	go g.latest.take(context.WithoutCancel(ctx), g.query)
	return g.latest, false
}

func (r *reading) take(ctx context.Context, q query) {
	defer close(r.done)
	report, err := q.read(ctx)
	r.reply = newReply(report)
	// An answer ages from when it was asked for. A failure counts from its end, to give AWS a rest.
	r.expires = report.Time.Add(q.opts.Interval)
	if err != nil {
		r.expires = time.Now().Add(q.opts.Interval)
	}
}

// A reply is a report that has been encoded once for all its probes.
type reply struct {
	status int
	body   []byte
}

func refusal(why string) reply { return newReply(Report{Why: why}) }

func newReply(report Report) reply {
	body, err := json.Marshal(report)
	if err != nil {
		return refusal(err.Error())
	}
	status := http.StatusServiceUnavailable
	if report.OK {
		status = http.StatusOK
	}
	return reply{status: status, body: append(body, '\n')}
}

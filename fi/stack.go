package fi

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"strings"
	"time"

	"k8s.io/klog/v2"

	"github.com/trueup/trueup/internal/flow"
)

// Options configure a [Stack]. The zero value creates and updates, and deletes nothing that a task described.
type Options struct {
	// AllowReplace lets a resource be deleted and made anew when a change cannot be made in place.
	AllowReplace bool
	// Prune lets resources be deleted that the stack owns and that no task describes any more.
	Prune bool
	// Concurrency is the most calls in flight. The default is 8.
	Concurrency int
	// ReadLag is how long a write may take to show in reads before it counts as lost. The default is 45 s.
	ReadLag time.Duration
	// Timeout bounds each wait for a slow change, such as a gateway that is starting or a resource that
	// is still in use. The default is 10 minutes.
	Timeout time.Duration
	// Limiter, if not nil, is asked before each AWS call, which caps the stack's share of the account's
	// budget. Stacks that have the same Limiter share the cap. Without one, calls go as fast as AWS allows.
	Limiter Limiter
	// NoWait makes a run do what can be done now, and return a [PendingError] in place of sitting out a slow
	// change such as a NAT gateway, a drain or a health gate. Timeout then does not apply: the caller decides
	// when to give up. A run still waits, for up to ReadLag, until reads show its own writes.
	NoWait bool
	// OnEvent, if not nil, is told the progress of each step. One run calls it for one event at a time,
	// and waits for it to return.
	OnEvent func(context.Context, Event)
}

// A Limiter holds calls back. A *rate.Limiter from golang.org/x/time/rate is one.
type Limiter interface {
	// Wait blocks until a call may be made. An error fails the call.
	Wait(ctx context.Context) error
}

// A Stack is a named set of resources in one account and region. It holds no state: what it owns is
// recorded in tags. Its methods can be called from several goroutines.
type Stack struct {
	name   string
	opts   Options
	kinds  []*Kind
	byType map[reflect.Type]*Kind
	err    error
}

// NewStack returns a stack that manages the given kinds. Pruning and destroying cover all of them, whether
// or not a task of the kind is listed. A bad name or option is reported by the stack's methods.
func NewStack(name string, opts Options, kinds ...*Kind) *Stack {
	s := &Stack{name: strings.TrimSpace(name), opts: opts, byType: map[reflect.Type]*Kind{}}
	var errs []error
	if problem := checkName(s.name); problem != "" {
		errs = append(errs, graphError(nil, "the stack's name %s; %s", problem, nameFix))
	}
	if opts.Concurrency < 0 || opts.ReadLag < 0 || opts.Timeout < 0 {
		errs = append(errs, graphError(nil, "Concurrency, ReadLag and Timeout cannot be negative; use 0 for the default"))
	}
	s.opts.Concurrency = cmp.Or(opts.Concurrency, 8)
	s.opts.ReadLag = cmp.Or(opts.ReadLag, flow.DefaultReadLag)
	s.opts.Timeout = cmp.Or(opts.Timeout, flow.DefaultTimeout)

	named := map[string]bool{}
	for _, k := range kinds {
		switch {
		case k == nil || k.typ == nil:
			errs = append(errs, graphError(nil, "one of the stack's kinds did not come from a successful Define"))
		case named[k.name]:
			errs = append(errs, graphError(nil, "the stack has two kinds called %s; rename one of the types", k.name))
		default:
			named[k.name] = true
			s.kinds = append(s.kinds, k)
			s.byType[reflect.PointerTo(k.typ)] = k
		}
	}
	for _, k := range s.kinds {
		if k.parent != nil && s.byType[k.parent.typ] == nil {
			errs = append(errs, graphError(nil, "%s is listed under %v, which is not a kind of the stack", k.name, k.parent.typ))
		}
	}
	s.err = errors.Join(errs...)
	return s
}

// Name returns the stack's name.
func (s *Stack) Name() string { return s.name }

// Kinds returns the task types that the stack manages.
func (s *Stack) Kinds() []*Kind { return append([]*Kind(nil), s.kinds...) }

// Plan compares the tasks with the cloud and returns what Apply would do. It only reads.
//
// All problems are reported together, joined in the error. If they concern only what the plan would do,
// such as a replacement that is not allowed, the plan is returned as well, to be shown.
func (s *Stack) Plan(ctx context.Context, tasks ...Task) (*Plan, error) {
	return s.plan(ctx, request{tasks: tasks})
}

// PlanDestroy returns what Destroy would do. It only reads.
func (s *Stack) PlanDestroy(ctx context.Context) (*Plan, error) {
	return s.plan(ctx, request{destroy: true})
}

// Apply makes the cloud match the tasks: it plans, writes and reads back. If it returns no error, the
// next plan is empty. The result is never nil, and after a failure says what was done.
func (s *Stack) Apply(ctx context.Context, tasks ...Task) (*Result, error) {
	return s.apply(ctx, request{tasks: tasks})
}

// Destroy deletes everything that the stack owns. The result is never nil.
func (s *Stack) Destroy(ctx context.Context) (*Result, error) {
	return s.apply(ctx, request{destroy: true})
}

// request is what a run is asked to do.
type request struct {
	tasks   []Task
	destroy bool
	shown   map[string]bool // if not nil, the only IDs that may be deleted
}

// run is the state of one plan or apply. Nothing in it outlives the call.
type run struct {
	*Stack
	request
	env  *flow.Env
	pool *flow.Pool

	nodes       []*node // each after those that it refers to
	byRef       map[TaskRef]*node
	shelves     map[*Kind]*shelf
	allRead     bool
	detailsRead map[detailRead]bool

	labels   map[string]string // how plans show the IDs of the tasks' resources
	doomed   []*object
	jobs     []*job
	steps    []*step
	problems []error
	warnings []string

	journal  journal
	reporter reporter
}

func (s *Stack) start(ctx context.Context, req request) (context.Context, *run) {
	r := &run{Stack: s, request: req, pool: flow.NewPool(s.opts.Concurrency), detailsRead: map[detailRead]bool{}}
	r.env = &flow.Env{ReadLag: s.opts.ReadLag, Timeout: s.opts.Timeout, NoWait: s.opts.NoWait}
	r.reporter = reporter{handle: s.opts.OnEvent, turn: make(chan struct{}, 1)}
	if s.opts.Limiter != nil {
		r.env.Limit = s.opts.Limiter.Wait
	}
	ctx = klog.NewContext(ctx, klog.FromContext(ctx).WithValues("stack", s.name))
	return flow.With(ctx, r.env), r
}

func (s *Stack) plan(ctx context.Context, req request) (*Plan, error) {
	ctx, r := s.start(ctx, req)
	if err := guard(ctx, anyCallback, r.plan); err != nil {
		return nil, err
	}
	req.tasks, _ = s.copyTasks(req.tasks)
	req.shown = map[string]bool{}
	for _, o := range r.doomed {
		req.shown[o.id] = true
	}
	p := &Plan{Warnings: r.warnings, stack: s, request: req}
	for _, st := range r.steps {
		p.Steps = append(p.Steps, st.Step)
	}
	return p, errors.Join(r.problems...)
}

func (s *Stack) apply(ctx context.Context, req request) (*Result, error) {
	ctx, r := s.start(ctx, req)
	if err := guard(ctx, anyCallback, r.plan); err != nil {
		return &Result{}, err
	}
	if err := cmp.Or(errors.Join(r.problems...), r.checkShown()); err != nil {
		return &Result{Warnings: r.warnings}, err
	}
	for _, st := range r.steps {
		r.reporter.emit(ctx, EventPlanned, st, "")
	}
	r.execute(ctx)
	r.readBack(ctx)
	result, err := r.result(ctx)
	for _, warning := range result.Warnings {
		klog.FromContext(ctx).Info("Warning", "text", warning)
	}
	return result, err
}

// checkShown refuses to delete what the plan being applied did not show.
func (r *run) checkShown() error {
	var unseen []Step
	for _, o := range r.doomed {
		if r.shown != nil && !r.shown[o.id] && o.status != StatusDeleting {
			unseen = append(unseen, o.step.Step)
		}
	}
	if len(unseen) > 0 {
		return &StalePlanError{Steps: unseen}
	}
	return nil
}

package rollout_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"k8s.io/klog/v2"

	"github.com/trueup/trueup/awsinterfaces"
	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
	"github.com/trueup/trueup/tasks/rollout"
)

// newGroup creates a group behind a listener, or with used false, one that nothing uses.
func newGroup(ctx context.Context, mock *cloudmock.Cloud, drainSeconds string, used bool) (awsinterfaces.Targets, string, error) {
	cloud := awsinterfaces.FromConfig(mock.Config())
	vpc := &tasks.VPC{Name: "main", CIDR: "10.0.0.0/16"}
	subnet := &tasks.Subnet{Name: "a", VPC: vpc, CIDR: "10.0.1.0/24", AvailabilityZone: "us-east-1a"}
	group := &tasks.TargetGroup{
		Name: "members", VPC: vpc, Protocol: types.ProtocolEnumTcp, Port: 2181, TargetType: types.TargetTypeEnumIp,
		HealthCheckProtocol: types.ProtocolEnumHttp, HealthCheckPath: "/health",
		Interval: 30 * time.Second, HealthyThreshold: 2, UnhealthyThreshold: 2,
		Attributes: map[string]string{"deregistration_delay.timeout_seconds": drainSeconds},
	}
	lb := &tasks.LoadBalancer{Name: "lb", Type: types.LoadBalancerTypeEnumNetwork, Scheme: types.LoadBalancerSchemeEnumInternal, Subnets: []*tasks.Subnet{subnet}}
	all := []fi.Task{vpc, subnet, group, lb}
	if used {
		all = append(all, &tasks.Listener{Name: "members", LoadBalancer: lb, Protocol: types.ProtocolEnumTcp, Port: 2181, Action: tasks.Forward(group)})
	}
	result, err := tasks.NewStack("roll", cloud, fi.Options{}).Apply(quiet(ctx), all...)
	return cloud.ELBV2, result.ID(group), err
}

func quiet(ctx context.Context) context.Context { return klog.NewContext(ctx, klog.Logger{}) }

const never = 1000 * time.Hour

var errCrash = errors.New("the process died")

// server is a simulated member. It is truly up from joinAt until it fails.
type server struct {
	id      string
	version int
	joinAt  time.Time
	failed  bool
}

func (s *server) up() bool { return !s.failed && !time.Now().Before(s.joinAt) }

// sim is a cluster on the fake clock. It fails the test if a stop takes the true count below quorum.
// Its state changes only inside the calls of a roll, so it needs no lock.
type sim struct {
	awsinterfaces.Targets
	t       *testing.T
	mock    *cloudmock.Cloud
	arn     string
	cluster rollout.Cluster

	servers    []*server
	version    int
	quorum     int
	leader     string
	moves      bool                 // new members get new addresses
	opensEarly bool                 // health checks pass before a member has joined
	join       func() time.Duration // how long the next member takes
	hook       func(at string) error
	events     []string
	starts     int
	told       map[string]bool
}

// newSim returns a healthy cluster that is due for a roll.
func newSim(t *testing.T, size int, options cloudmock.Options) *sim {
	t.Helper()
	s := emptySim(t, size, options, true)
	s.mustRun(rollout.Options{Surge: true})
	s.version, s.events = s.version+1, nil
	s.join = func() time.Duration { return 3 * time.Minute }
	return s
}

func emptySim(t *testing.T, size int, options cloudmock.Options, used bool) *sim {
	t.Helper()
	s := &sim{t: t, mock: cloudmock.New(options), quorum: size/2 + 1, told: map[string]bool{}}
	s.join, s.hook = func() time.Duration { return 0 }, func(string) error { return nil }
	s.cluster = rollout.Cluster{Size: size, List: s.list, Stop: s.stop, Start: s.start, Ready: s.ready}
	var err error
	if s.Targets, s.arn, err = newGroup(t.Context(), s.mock, "10", used); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *sim) run(options rollout.Options) (rollout.Result, error) {
	return rollout.Run(quiet(s.t.Context()), s, s.arn, s.cluster, options)
}

// mustRun rolls, and checks the true state and the group.
func (s *sim) mustRun(options rollout.Options) rollout.Result {
	s.t.Helper()
	result, err := s.run(options)
	if err != nil {
		s.t.Fatalf("%v\nafter %v", err, s.events)
	}
	var want []string
	for _, m := range s.servers {
		if want = append(want, m.id+" healthy"); !m.up() || m.version != s.version {
			s.t.Errorf("the roll ended with %+v", m)
		}
	}
	slices.Sort(want)
	if got := s.targets(); len(want) != s.cluster.Size || !slices.Equal(got, want) {
		s.t.Errorf("the group has %v, want %d members: %v", got, s.cluster.Size, want)
	}
	return result
}

func (s *sim) targets() (states []string) {
	out, err := s.DescribeTargetHealth(s.t.Context(), &elbv2.DescribeTargetHealthInput{TargetGroupArn: &s.arn})
	if err != nil {
		s.t.Fatal(err)
	}
	for _, d := range out.TargetHealthDescriptions {
		states = append(states, fmt.Sprint(*d.Target.Id, " ", d.TargetHealth.State))
	}
	slices.Sort(states)
	return states
}

// wantEvents compares the stops and starts so far, such as "-1 +1", by the last part of each address.
func (s *sim) wantEvents(want string) {
	s.t.Helper()
	if got := strings.Join(s.events, " "); got != want {
		s.t.Errorf("events: %s\nwant:   %s", got, want)
	}
}

func ip(n int) string { return fmt.Sprint("10.0.1.", 100+n) }

func short(id string) string { return strings.TrimLeft(strings.TrimPrefix(id, "10.0.1.1"), "0") }

func (s *sim) find(id string) *server {
	if i := slices.IndexFunc(s.servers, func(m *server) bool { return m.id == id }); i >= 0 {
		return s.servers[i]
	}
	return nil
}

func (s *sim) remove(id string) {
	s.servers = slices.DeleteFunc(s.servers, func(m *server) bool { return m.id == id })
	s.tell(id, false)
}

func (s *sim) up() (n int) {
	for _, m := range s.servers {
		if m.up() {
			n++
		}
	}
	return n
}

func (s *sim) tell(id string, passing bool) {
	if old, ok := s.told[id]; !ok || old != passing {
		s.told[id] = passing
		s.mock.SetTargetHealth(id, 0, passing)
	}
}

// at runs the hook, and tells the mock the truth.
func (s *sim) at(point string) error {
	err := s.hook(point)
	for _, m := range s.servers {
		s.tell(m.id, m.up() || s.opensEarly && !m.failed)
	}
	return err
}

// idle lets time pass between runs.
func (s *sim) idle(d time.Duration) {
	_ = s.at("idle")
	time.Sleep(d)
}

func (s *sim) list(context.Context) (members []rollout.Member, _ error) {
	err := s.at("list")
	for _, m := range s.servers {
		members = append(members, rollout.Member{ID: m.id, Port: 2181, UpToDate: m.version == s.version, Leader: m.id == s.leader})
	}
	return members, err
}

func (s *sim) ready(_ context.Context, m rollout.Member) error {
	if found := s.find(m.ID); found == nil || !found.up() {
		return errors.New("has not joined")
	}
	return nil
}

func (s *sim) stop(_ context.Context, m rollout.Member) error {
	if err := s.at("before stop"); err != nil {
		return err
	}
	wasUp := s.find(m.ID).up()
	s.remove(m.ID)
	s.events = append(s.events, "-"+short(m.ID))
	if wasUp && s.up() < s.quorum {
		s.t.Errorf("stopping %s left %d up, below the quorum of %d, after %v", m, s.up(), s.quorum, s.events)
	}
	return s.at("after stop")
}

func (s *sim) start(_ context.Context, n int) error {
	var names []string
	defer func() {
		if len(names) > 0 {
			s.events = append(s.events, "+"+strings.Join(names, ","))
		}
	}()
	for range n {
		if err := s.at("before start"); err != nil {
			return err
		}
		s.starts++
		slot := 1
		if s.moves {
			slot = s.starts
		}
		for s.find(ip(slot)) != nil {
			slot++
		}
		s.servers = append(s.servers, &server{id: ip(slot), version: s.version, joinAt: time.Now().Add(s.join())})
		names = append(names, short(ip(slot)))
	}
	return s.at("after start")
}

func (s *sim) RegisterTargets(ctx context.Context, in *elbv2.RegisterTargetsInput, opts ...func(*elbv2.Options)) (*elbv2.RegisterTargetsOutput, error) {
	out, err := s.Targets.RegisterTargets(ctx, in, opts...)
	return out, errors.Join(err, s.at("after register"))
}

func (s *sim) DeregisterTargets(ctx context.Context, in *elbv2.DeregisterTargetsInput, opts ...func(*elbv2.Options)) (*elbv2.DeregisterTargetsOutput, error) {
	out, err := s.Targets.DeregisterTargets(ctx, in, opts...)
	return out, errors.Join(err, s.at("after deregister"))
}

// once runs fn the first time that the roll passes a point.
func (s *sim) once(point string, fn func() error) {
	done := false
	s.hook = func(at string) error {
		if at != point || done {
			return nil
		}
		done = true
		return fn()
	}
}

func wantError[E error](t *testing.T, err error, parts ...string) (target E) {
	t.Helper()
	if !errors.As(err, &target) {
		t.Fatalf("got %v, want a %T", err, target)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("want %q in: %v", part, err)
		}
	}
	return target
}

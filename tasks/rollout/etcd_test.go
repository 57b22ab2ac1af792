//go:build interop

package rollout_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/tasks/rollout"
)

// bootTime passes between the start of a member and that of its process, as on a new machine.
const bootTime = 3 * time.Second

func TestEtcdKeepsQuorumAndWrites(t *testing.T) {
	problems := rollEtcd(t, func(_ *etcd, run func()) { run() })
	if len(problems) > 0 {
		t.Error(strings.Join(problems, "\n"))
	}
}

func TestEtcdLosesQuorumToARollThatDoesNotWait(t *testing.T) {
	problems := rollEtcd(t, func(e *etcd, _ func()) {
		members, _ := e.list(t.Context())
		for _, m := range members {
			_ = e.stop(t.Context(), m)
			_ = e.start(t.Context(), 1)
		}
	})
	if t.Log(problems); !strings.Contains(strings.Join(problems, "\n"), "quorum lost") {
		t.Error("the check passed a roll that does not wait")
	}
}

// rollEtcd bootstraps a cluster, rolls it under writes, and returns what the check found.
func rollEtcd(t *testing.T, roll func(e *etcd, run func())) []string {
	e := newEtcd(t)
	mock := cloudmock.New(cloudmock.Options{Probe: true, HealthCheckInterval: 200 * time.Millisecond})
	client, arn, err := newGroup(t.Context(), mock, "0", true)
	if err != nil {
		t.Fatal(err)
	}
	run := func() {
		cluster := rollout.Cluster{Size: 3, List: e.list, Stop: e.stop, Start: e.start, Ready: e.ready}
		if _, err := rollout.Run(quiet(t.Context()), client, arn, cluster, rollout.Options{Settle: time.Second, Timeout: time.Minute}); err != nil {
			t.Fatal(err)
		}
	}
	run()

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	written := make(chan []string, 1)
	go func() { written <- e.write(ctx) }()
	e.version++
	roll(e, run)
	run() // after the control, only waits for the members to return
	cancel()

	acked, stored := <-written, e.keys(t)
	for _, key := range acked {
		if !stored[key] {
			e.problems = append(e.problems, "acknowledged write is missing: "+key)
		}
	}
	if t.Logf("%d stops, %d acknowledged writes", e.stops, len(acked)); e.stops != 3 {
		t.Errorf("%d members were stopped, want 3", e.stops)
	}
	return e.problems
}

// etcd is three members on loopback, which keep their data over a restart.
type etcd struct {
	t           *testing.T
	binary, dir string
	nodes       [3]node
	version     int
	acks        atomic.Int64
	stops       int
	problems    []string
}

type node struct {
	port, peerPort int32
	version        int
	kill           func() // nil while stopped
}

func url(port int32) string { return fmt.Sprint("http://127.0.0.1:", port) }

func newEtcd(t *testing.T) *etcd {
	binary, err := exec.LookPath("etcd")
	if err != nil {
		t.Fatalf("this test needs etcd on PATH: %v", err)
	}
	e := &etcd{t: t, binary: binary, dir: t.TempDir()}
	for i := range e.nodes {
		for _, port := range []*int32{&e.nodes[i].port, &e.nodes[i].peerPort} {
			l, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			defer l.Close()
			*port = int32(l.Addr().(*net.TCPAddr).Port)
		}
	}
	t.Cleanup(func() {
		for _, n := range e.nodes {
			if n.kill != nil {
				n.kill()
			}
		}
	})
	return e
}

func (e *etcd) list(ctx context.Context) (members []rollout.Member, _ error) {
	for _, n := range e.nodes {
		if n.kill == nil {
			continue
		}
		var status struct {
			Leader string
			Header struct {
				ID string `json:"member_id"`
			}
		}
		err := post(ctx, time.Second, n.port, "maintenance/status", struct{}{}, &status)
		members = append(members, rollout.Member{
			ID: "127.0.0.1", Port: n.port, UpToDate: n.version == e.version, Leader: err == nil && status.Leader == status.Header.ID,
		})
	}
	return members, nil
}

// ready makes a linearizable read, which only a member in touch with a quorum can answer.
func (e *etcd) ready(ctx context.Context, m rollout.Member) error {
	return post(ctx, 3*time.Second, m.Port, "kv/range", map[string][]byte{"key": []byte("ready")}, &struct{}{})
}

func (e *etcd) start(_ context.Context, count int) error {
	var peers []string
	for i, n := range e.nodes {
		peers = append(peers, fmt.Sprintf("m%d=%s", i, url(n.peerPort)))
	}
	for i := range e.nodes {
		n, name := &e.nodes[i], fmt.Sprint("m", i)
		if n.kill != nil || count == 0 {
			continue
		}
		count--
		ctx, cancel := context.WithCancel(context.Background())
		cmd := exec.CommandContext(ctx, e.binary, "--name", name, "--data-dir", filepath.Join(e.dir, name),
			"--listen-client-urls", url(n.port), "--advertise-client-urls", url(n.port),
			"--listen-peer-urls", url(n.peerPort), "--initial-advertise-peer-urls", url(n.peerPort),
			"--initial-cluster", strings.Join(peers, ","))
		var wg sync.WaitGroup
		wg.Go(func() {
			select {
			case <-ctx.Done():
			case <-time.After(bootTime):
				if out, err := cmd.CombinedOutput(); ctx.Err() == nil {
					e.t.Errorf("etcd ended by itself: %v\n%s", err, out)
				}
			}
		})
		n.version, n.kill = e.version, func() { cancel(); wg.Wait() }
	}
	return nil
}

// stop kills a member, and checks that the rest have quorum: two of them accept connections at once,
// and go on to acknowledge writes. No member starts meanwhile, so neither verdict hangs on a slow machine.
func (e *etcd) stop(ctx context.Context, m rollout.Member) error {
	e.stops++
	serving := 0
	for i := range e.nodes {
		if n := &e.nodes[i]; n.port == m.Port {
			n.kill()
			n.kill = nil
		} else if conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", n.port)); err == nil {
			serving++
			conn.Close()
		}
	}
	if serving < 2 {
		e.problems = append(e.problems, fmt.Sprintf("quorum lost: stop %d left %d members serving", e.stops, serving))
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	for enough := e.acks.Load() + 5; e.acks.Load() < enough; time.Sleep(10 * time.Millisecond) {
		if ctx.Err() != nil {
			e.problems = append(e.problems, fmt.Sprintf("quorum lost: no writes after stop %d", e.stops))
			break
		}
	}
	return nil
}

// write puts keys through each member in turn until ctx ends, and returns those that were acknowledged.
func (e *etcd) write(ctx context.Context) (acked []string) {
	for i := 0; ctx.Err() == nil; i++ {
		key := fmt.Sprint("k", i)
		if post(ctx, time.Second, e.nodes[i%3].port, "kv/put", map[string][]byte{"key": []byte(key), "value": []byte("v")}, &struct{}{}) == nil {
			acked = append(acked, key)
			e.acks.Add(1)
		}
	}
	return acked
}

func (e *etcd) keys(t *testing.T) map[string]bool {
	var reply struct{ Kvs []struct{ Key []byte } }
	if err := post(t.Context(), 30*time.Second, e.nodes[0].port, "kv/range", map[string][]byte{"key": []byte("k"), "range_end": []byte("l")}, &reply); err != nil {
		t.Fatal(err)
	}
	stored := map[string]bool{}
	for _, kv := range reply.Kvs {
		stored[string(kv.Key)] = true
	}
	return stored
}

// post calls etcd's JSON gateway.
func post(ctx context.Context, timeout time.Duration, port int32, path string, in, out any) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url(port)+"/v3/"+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", path, reply.Status)
	}
	return json.NewDecoder(reply.Body).Decode(out)
}

package cloudmock_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/cloudmock"
)

func portOf(server *httptest.Server) *int32 {
	return i32(int32(server.Listener.Addr().(*net.TCPAddr).Port))
}

// probed returns a group whose one target is a server that the test has started.
func probed(t *testing.T, server *httptest.Server, in groupInput) watched {
	in.Port = portOf(server)
	w := watch(t, cloudmock.Options{Probe: true}, in)
	w.add(server.Listener.Addr().(*net.TCPAddr).IP.String())
	return w
}

func TestUnreadyServerPassesTCPAndFailsHTTPS(t *testing.T) {
	var ready atomic.Bool
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/healthz" && !ready.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()
	synctest.Test(t, func(t *testing.T) {
		w := probed(t, server, groupInput{Protocol: "TCP"})
		w.after(0, initial)
		w.turns(150, initial, healthy)
		w.modify(elbv2.ModifyTargetGroupInput{HealthCheckProtocol: "HTTPS", HealthCheckPath: str("/healthz"), Matcher: httpCodes("200-399")})
		w.turns(60, healthy, failing)
		ready.Store(true)
		w.turns(150, failing, healthy)
		w.SetTargetHealth(*w.describe()[0].Target.Id, 0, false)
		w.turns(60, healthy, failing)
	})
}

func TestProbeOutcomes(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/", http.StatusFound)
		case "/hang":
			<-r.Context().Done()
		case "/AWS.ALB/healthcheck":
			w.Header().Set(http.TrailerPrefix+"Grpc-Status", "12")
		}
	}))
	server.Config.Protocols = new(http.Protocols)
	server.Config.Protocols.SetHTTP1(true)
	server.Config.Protocols.SetUnencryptedHTTP2(true)
	server.Start()
	defer server.Close()
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	const mismatch = "unhealthy Target.ResponseCodeMismatch"
	for name, c := range map[string]struct {
		group      groupInput
		want, text string
	}{
		"pass":           {groupInput{}, healthy, ""},
		"redirect":       {groupInput{HealthCheckPath: str("/moved")}, mismatch, "[302]"},
		"matcher":        {groupInput{HealthCheckPath: str("/moved"), Matcher: httpCodes("200,301-303")}, healthy, ""},
		"port":           {groupInput{HealthCheckPort: str(strconv.Itoa(int(*portOf(other))))}, mismatch, "[404]"},
		"no TLS":         {groupInput{HealthCheckProtocol: "HTTPS"}, failing, "Health checks failed"},
		"timeout":        {groupInput{HealthCheckPath: str("/hang"), HealthCheckTimeoutSeconds: i32(2)}, "unhealthy Target.Timeout", "timed out"},
		"malformed path": {groupInput{HealthCheckPath: str("/%zz")}, "unavailable Elb.InternalError", "internal error"},
		"gRPC":           {groupInput{ProtocolVersion: str("GRPC")}, healthy, ""},
		"gRPC mismatch":  {groupInput{ProtocolVersion: str("GRPC"), Matcher: &types.Matcher{GrpcCode: str("0")}}, mismatch, "[12]"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c.group.Protocol = "HTTP"
				w := probed(t, server, c.group)
				w.after(time.Minute, c.want)
				if text := w.describe()[0].TargetHealth.Description; c.text != "" && (text == nil || !strings.Contains(*text, c.text)) {
					t.Errorf("the description lacks %q", c.text)
				}
			})
		})
	}
}

func TestProbeHoldsNoLockAndHonoursItsContext(t *testing.T) {
	arrived := make(chan struct{}, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		arrived <- struct{}{}
		<-r.Context().Done()
	}))
	defer server.Close()
	w := watch(t, cloudmock.Options{Probe: true, HealthCheckInterval: time.Nanosecond}, groupInput{Protocol: "HTTP", Port: portOf(server)})
	w.add("127.0.0.1")
	reading, cancel := context.WithCancel(ctx)
	done := make(chan error)
	go func() {
		_, err := w.elb.DescribeTargetHealth(reading, &elbv2.DescribeTargetHealthInput{TargetGroupArn: &w.group})
		done <- err
	}()
	<-arrived
	w.createVPC("10.1.0.0/16")
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the read to be cancelled during its probe", err)
	}
}

// No listener uses the groups here, so nothing is dialled whatever is registered.
func TestOnlyLoopbackIsRegisteredForProbing(t *testing.T) {
	s := newSite(cloudmock.Options{Probe: true})
	group := s.createGroup(groupInput{Protocol: "TCP", TargetType: "ip"})
	_, err := s.elb.RegisterTargets(ctx, &elbv2.RegisterTargetsInput{TargetGroupArn: &group, Targets: []types.TargetDescription{{Id: str(member)}}})
	if err == nil || !strings.Contains(err.Error(), "not a loopback address") {
		t.Errorf("got %v, want a refusal that names loopback", err)
	}
	equal(t, "targets", s.healthReasons(group), nil)

	s = newSite(cloudmock.Options{})
	equal(t, "loopback without Probe", s.register(s.createGroup(groupInput{Protocol: "TCP", TargetType: "ip"}), "127.0.0.1"), invalid)
}

package main

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/tasks/targethealth"
)

// A member is a server that keeps answering requests while its /healthz fails.
type member struct {
	*httptest.Server
	failing atomic.Bool
}

func startMember() *member {
	m := &member{}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/healthz" && m.failing.Load() {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}))
	return m
}

func (m *member) target() types.TargetDescription {
	address := m.Listener.Addr().(*net.TCPAddr)
	return types.TargetDescription{Id: aws.String(address.IP.String()), Port: aws.Int32(int32(address.Port))}
}

// A balancer chooses targets by the rule that AWS documents, since the mock carries no traffic.
type balancer struct {
	client targethealth.Client
	arn    string
}

// route returns the URL of a healthy target or, if there is none, of any target.
func (b balancer) route(ctx context.Context) (string, error) {
	report, err := targethealth.Check(ctx, b.client, b.arn, targethealth.Options{})
	if err != nil {
		return "", err
	}
	targets := report.Groups[0].Targets
	if len(targets) == 0 {
		return "", errors.New(report.Why)
	}
	healthy := slices.IndexFunc(targets, func(t targethealth.Target) bool { return t.State == types.TargetHealthStateEnumHealthy })
	chosen := targets[max(healthy, 0)]
	return "http://" + net.JoinHostPort(chosen.ID, strconv.Itoa(int(chosen.Port))), nil
}

// awaitHealthy returns once the health checks count n healthy targets, and the gate's last answer has expired.
func (b balancer) awaitHealthy(ctx context.Context, n int) error {
	for {
		report, err := targethealth.Check(ctx, b.client, b.arn, targethealth.Options{})
		time.Sleep(tick)
		if err != nil || report.Groups[0].Healthy == n {
			return err
		}
	}
}

package tasks_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
)

// serving builds a site whose API and images groups are gated and have healthy targets.
func serving(w *world) *site {
	s := newSite()
	for _, g := range []*tasks.TargetGroup{s.api, s.img} {
		g.Targets, g.TargetPolicy, g.Gate = ips("10.0.1.10", "10.0.1.11", "10.0.1.12"), fi.Exact, &tasks.HealthGate{Timeout: 5 * time.Minute}
	}
	s.img.Attributes = map[string]string{"stickiness.enabled": "true"}
	w.up(s.tcp, s.images)
	time.Sleep(10 * time.Minute)
	return s
}

// watchService fails the test if any write leaves a listener or rule sending traffic to a group
// that has targets and no healthy one.
func (w *world) watchService() {
	healthy := func(ctx context.Context, arn *string) bool {
		all := must(w.elb.DescribeTargetHealth(ctx, &elbv2.DescribeTargetHealthInput{TargetGroupArn: arn})).TargetHealthDescriptions
		return len(all) == 0 || slices.ContainsFunc(all, func(d types.TargetHealthDescription) bool { return d.TargetHealth.State == "healthy" })
	}
	w.mock.Intercept(func(ctx context.Context, call cloudmock.Call, next func() error) error {
		err := next()
		var groups []*string
		add := func(actions []types.Action) {
			for _, action := range actions {
				if action.TargetGroupArn != nil {
					groups = append(groups, action.TargetGroupArn)
					continue
				}
				for _, g := range action.ForwardConfig.TargetGroups {
					if *g.Weight > 0 {
						groups = append(groups, g.TargetGroupArn)
					}
				}
			}
		}
		switch in := call.Input.(type) {
		case *elbv2.ModifyListenerInput:
			add(in.DefaultActions)
		case *elbv2.ModifyRuleInput:
			add(in.Actions)
		case *elbv2.DeregisterTargetsInput:
			groups = append(groups, in.TargetGroupArn)
		}
		for _, arn := range groups {
			if !healthy(ctx, arn) {
				w.Errorf("after %s, %s gets traffic and has no healthy target", call.Operation, *arn)
			}
		}
		return err
	})
}

func TestGatedReplacementKeepsTrafficOnTheOldGroup(t *testing.T) {
	for _, lag := range []time.Duration{0, 20 * time.Second} {
		bubble(t, cloudmock.Options{Settle: 2 * time.Minute, ReadLag: lag}, func(t *testing.T, w *world) {
			s := serving(w)
			w.watchService()
			s.api.Port, s.img.Port = 9090, 9090
			w.mock.SetTargetHealth("10.0.1.12", 9090, false)
			_, err := w.stack(permissive).Apply(t.Context(), all(s.tcp, s.images)...)
			contains(t, errorAs[*fi.TimeoutError](t, err).What, "to be healthy")
			contains(t, err, "Listener/tcp", "ListenerRule/images", "2 of 3 healthy", "10.0.1.12:9090 is unhealthy")
			equal(t, "old and new groups", w.cloud().Count("TargetGroup"), 5)
			contains(t, w.describe("Listener", "tcp"), "Weight=0", "Weight=1")

			w.mock.SetTargetHealth("10.0.1.12", 9090, true)
			w.up(s.tcp, s.images)
			sameCloud(t, w.cloud().String(), undisturbed(t, all(s.tcp, s.images)...))
		})
	}
}

func TestGatedSwapKeepsTheOldTargetsUntilTheNewAreHealthy(t *testing.T) {
	bubble(t, cloudmock.Options{Settle: 3 * time.Minute}, func(t *testing.T, w *world) {
		s := serving(w)
		w.watchService()
		s.api.Targets = ips("10.0.2.10", "10.0.2.11", "10.0.2.12")
		w.mock.SetTargetHealth("10.0.2.12", 0, false)
		result, err := w.stack(permissive).Apply(t.Context(), all(s.tcp, s.images)...)
		contains(t, err, "TargetGroup/api", "10.0.2.12:8080")
		equal(t, "targets", len(strings.Fields(w.members(result.ID(s.api)))), 6)

		s.api.Gate.AtLeast = 2
		equal(t, "targets", w.members(w.up(s.tcp, s.images).ID(s.api)), "10.0.2.10 10.0.2.11 10.0.2.12")
	})
}

func TestGateNeverWaitsForHealthThatCannotCome(t *testing.T) {
	bubble(t, cloudmock.Options{}, func(t *testing.T, w *world) {
		s := serving(w)
		next := with(s.img, func(t *tasks.TargetGroup) { t.Name = "next" })
		w.up(s.tcp, s.images, next)
		start := time.Now()
		next.Targets = ips("10.0.2.10") // nothing uses the group, so there is nothing to protect
		w.up(s.tcp, s.images, next)
		s.images.Action = tasks.Forward(next) // it is attached before it is waited on
		w.up(s.tcp, s.images, s.img)
		contains(t, w.describe("ListenerRule", "images"), "TargetGroup(demo/next)")

		s.api.Targets = ips("10.0.3.10") // in a zone that the load balancer lacks
		_, err := w.stack(permissive).Apply(t.Context(), all(s.tcp, s.images, s.img, s.c)...)
		contains(t, err, "Target.NotInUse")
		equal(t, "no timeout was sat out", time.Since(start) < 2*time.Minute, true)
	})
}

func TestGateThatCannotBeStagedIsRefusedInThePlan(t *testing.T) {
	for why, change := range map[string]func(*site){
		"has to be replaced":  func(s *site) { s.api.Port, s.nlb.CloudName = 9090, "other" },
		"different protocols": func(s *site) { s.api.Protocol, s.tcp.Protocol = "UDP", "UDP" },
	} {
		bubble(t, cloudmock.Options{}, func(t *testing.T, w *world) {
			s := serving(w)
			change(s)
			contains(t, w.refused(permissive, all(s.tcp, s.images)...), "Listener/tcp", "Gate", why)
		})
	}
}

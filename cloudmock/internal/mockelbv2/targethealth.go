package mockelbv2

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/cloudmock/internal/core"
)

func init() { core.Register(API, Service.DescribeTargetHealth, "TargetGroupArn", "Targets", "Include") }

// health is a target's state, with its reason and the description of that.
type health struct {
	state       types.TargetHealthStateEnum
	reason      types.TargetHealthReasonEnum
	description string
}

// Source: the cases of targets.yaml; github.com/getmoto/moto, test_elbv2_target_health.py;
// Application Load Balancer guide, "Health check reason codes".
var (
	healthNotRegistered = health{"unused", "Target.NotRegistered", "Target is not registered to the target group"}
	healthGroupUnused   = health{"unused", "Target.NotInUse", "Target group is not configured to receive traffic from the load balancer"}
	healthZoneUnused    = health{"unused", "Target.NotInUse", "Target is in an Availability Zone that is not enabled for the load balancer"}
	healthStopped       = health{"unused", "Target.InvalidState", "Target is in the stopped state"}
	healthIPUnusable    = health{"unused", "Target.IpUnusable", "The IP address cannot be used as a target, as it is in use by a load balancer"}
	healthDraining      = health{"draining", "Target.DeregistrationInProgress", "Target deregistration is in progress"}
	healthDisabled      = health{"unavailable", "Target.HealthCheckDisabled", "Health checks are not enabled for this target"}
	healthRegistering   = health{"initial", "Elb.RegistrationInProgress", "Target registration is in progress"}
	healthFirstChecks   = health{"initial", "Elb.InitialHealthChecking", "Initial health checks in progress"}
)

// DescribeTargetHealth reports a group's targets, or those named, registered or not.
// Source: cases target-describe-named-only and target-describe-unregistered.
func (s Service) DescribeTargetHealth(_ context.Context, in *elbv2.DescribeTargetHealthInput, _ ...func(*elbv2.Options)) (*elbv2.DescribeTargetHealthOutput, error) {
	var c constraints
	for i, include := range in.Include {
		checkEnum(&c, fmt.Sprintf("include.%d.member", i+1), include)
	}
	g, named, err := s.namedTargets(in.TargetGroupArn, in.Targets)
	if err := cmp.Or(c.err(), err); err != nil {
		return nil, err
	}
	anomalies := len(in.Include) > 0 // each value asks for them
	list := []types.TargetHealthDescription{}
	for _, name := range named {
		if t, ok := targets.Get(s.DB, name.key()); ok && !s.hasLeft(t) {
			list = append(list, s.healthReply(g, t, s.healthOf(g, t), anomalies))
		} else {
			list = append(list, s.healthReply(g, name, healthNotRegistered, anomalies))
		}
	}
	if len(named) == 0 {
		for _, t := range targetsByGroup.After(s.DB, *g.TargetGroupArn, 0) {
			if !s.hasLeft(t) && !s.isTerminated(g, t) {
				list = append(list, s.healthReply(g, t, s.healthOf(g, t), anomalies))
			}
		}
	}
	return &elbv2.DescribeTargetHealthOutput{TargetHealthDescriptions: list}, nil
}

// isTerminated is true of an instance that is gone. It leaves the list, and drains when asked for by name.
func (s Service) isTerminated(g targetGroup, t target) bool {
	if g.TargetType != types.TargetTypeEnumInstance {
		return false
	}
	instance, ok := s.ec2().Instance(*t.Id)
	return !ok || instance.State == ec2types.InstanceStateNameTerminated || instance.State == ec2types.InstanceStateNameShuttingDown
}

// healthOf returns the health of a target that has not left its group.
func (s Service) healthOf(g targetGroup, t target) health {
	use, used := s.useOf(t.group)
	b, _ := loadBalancers.table.Get(s.DB, use.loadBalancer)
	n, inZone := b.nodeIn(t.zone)
	instance, isInstance := s.ec2().Instance(*t.Id)
	_, isNode := loadBalancersByAddress.First(s.DB, addressKey(aws.ToString(g.VpcId), *t.Id))
	switch {
	case t.leaving || s.isTerminated(g, t):
		return healthDraining
	case !used:
		return healthGroupUnused
	case isInstance && instance.State != ec2types.InstanceStateNameRunning:
		return healthStopped
	case !inZone && t.zone != allZones:
		return healthZoneUnused
	case isNode:
		return healthIPUnusable
	case !aws.ToBool(g.HealthCheckEnabled):
		return healthDisabled
	}
	routedSince := slices.MaxFunc([]time.Time{t.since, use.since, n.since}, time.Time.Compare)
	return s.checkedHealth(routedSince.Add(s.Settle))
}

// checkedHealth returns the health of a target whose checks start at a given time.
// The mock runs no checks, so the target stays initial.
func (s Service) checkedHealth(start time.Time) health {
	if s.DB.Now().Before(start) {
		return healthRegistering
	}
	return healthFirstChecks
}

// Source: cases target-unused-has-no-check-port, target-check-port-follows-target,
// target-check-port-fixed, target-no-override and target-anomaly-on-request.
func (s Service) healthReply(g targetGroup, t target, h health, anomalies bool) types.TargetHealthDescription {
	reply := types.TargetHealthDescription{Target: &t.TargetDescription, TargetHealth: &types.TargetHealth{State: h.state, Reason: h.reason}}
	if h.description != "" {
		reply.TargetHealth.Description = &h.description
	}
	if _, used := s.useOf(t.group); !used || g.isLambda() {
		return reply
	}
	if reply.HealthCheckPort = g.HealthCheckPort; aws.ToString(g.HealthCheckPort) == "traffic-port" {
		reply.HealthCheckPort = aws.String(strconv.Itoa(int(*t.Port)))
	}
	if h.state == types.TargetHealthStateEnumUnused {
		return reply
	}
	reply.AdministrativeOverride = &types.AdministrativeOverride{
		State: "no_override", Reason: "AdministrativeOverride.NoOverride", Description: aws.String("No override is currently active on target"),
	}
	if anomalies && g.isHTTP() {
		reply.AnomalyDetection = &types.AnomalyDetection{Result: types.AnomalyResultEnumNormal}
	}
	return reply
}

package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
)

// stackName uses the UID. A namespace and name can be too long for a stack, and recur in other
// clusters that share the account.
func stackName(service *LoadBalancedService) string { return "k8s-" + string(service.UID) }

// describe returns the service's tasks, and the load balancer among them.
func describe(service *LoadBalancedService) ([]fi.Task, *tasks.LoadBalancer) {
	spec := service.Spec
	tags := map[string]string{apiGroup + "/namespace": service.Namespace, apiGroup + "/name": service.Name}
	vpc := &tasks.VPC{Name: "main", Tags: tags, CIDR: spec.CIDR}
	group := &tasks.TargetGroup{
		Name: "main", Tags: tags, VPC: vpc,
		Protocol: types.ProtocolEnumTcp, Port: spec.TargetPort,
		TargetType: types.TargetTypeEnumIp, TargetPolicy: fi.Exact,
		Attributes: map[string]string{"deregistration_delay.timeout_seconds": strconv.Itoa(int(spec.DrainSeconds))},
	}
	if spec.HealthCheckPath != "" {
		group.HealthCheckProtocol, group.HealthCheckPath = types.ProtocolEnumHttp, spec.HealthCheckPath
	}
	for _, address := range spec.Targets {
		group.Targets = append(group.Targets, tasks.Target{ID: address})
	}
	lb := &tasks.LoadBalancer{
		Name: "main", Tags: tags,
		Type: types.LoadBalancerTypeEnumNetwork, Scheme: types.LoadBalancerSchemeEnumInternal,
	}
	listener := &tasks.Listener{
		Name: "main", Tags: tags, LoadBalancer: lb,
		Protocol: types.ProtocolEnumTcp, Port: spec.Port, Action: tasks.Forward(group),
	}
	all := []fi.Task{vpc, group, lb, listener}
	for _, s := range spec.Subnets {
		subnet := &tasks.Subnet{Name: s.Zone, Tags: tags, VPC: vpc, CIDR: s.CIDR, AvailabilityZone: s.Zone}
		lb.Subnets = append(lb.Subnets, subnet)
		all = append(all, subnet)
	}
	return all, lb
}

// specField returns the part of the spec that [describe] made the faulty field from, or "".
func specField(e *fi.FieldError) string {
	field, _, _ := strings.Cut(e.Field, "[") // it may be a path, such as Targets[0].ID
	switch e.Task.Kind + "." + field {
	case "VPC.CIDR":
		return "spec.cidr"
	case "Subnet.CIDR":
		return "spec.subnets[" + e.Task.Name + "].cidr"
	case "Subnet.AvailabilityZone":
		return "spec.subnets[" + e.Task.Name + "].zone"
	case "LoadBalancer.Subnets":
		return "spec.subnets"
	case "TargetGroup.Targets":
		return "spec.targets"
	case "TargetGroup.HealthCheckPath":
		return "spec.healthCheckPath"
	}
	return "" // the schema has checked the numbers
}

// specProblems returns what err finds wrong with the spec, in the spec's own names.
func specProblems(err error) []string {
	var joined interface{ Unwrap() []error }
	if errors.As(err, &joined) {
		var problems []string
		for _, part := range joined.Unwrap() {
			problems = append(problems, specProblems(part)...)
		}
		return problems
	}
	var bad *fi.FieldError
	if errors.As(err, &bad) && specField(bad) != "" {
		return []string{fmt.Sprintf("%s: %s; %s", specField(bad), bad.Problem, bad.Fix)}
	}
	return nil
}

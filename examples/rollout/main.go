// Rollout starts a three-member service on loopback and rolls it to a new version, with the mock's load
// balancer probing it. One new member is slow to join: the roll stops there, and a second run resumes.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"k8s.io/klog/v2"

	"github.com/trueup/trueup/awsinterfaces"
	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
	"github.com/trueup/trueup/tasks/rollout"
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer) error {
	ctx = klog.NewContext(ctx, klog.Logger{}) // remove this line to see the roll's own progress
	mock := cloudmock.New(cloudmock.Options{Probe: true, HealthCheckInterval: 20 * time.Millisecond})
	cloud := awsinterfaces.FromConfig(mock.Config())
	groupARN, err := loadBalancer(ctx, cloud)
	if err != nil {
		return err
	}

	s := &service{out: out, version: 1, slow: "m5"}
	defer s.close()
	roll := func(title string) error {
		fmt.Fprintln(out, "==", title)
		cluster := rollout.Cluster{Size: 3, List: s.list, Stop: s.stop, Start: s.start, Ready: s.ready}
		_, err := rollout.Run(ctx, cloud.ELBV2, groupARN, cluster, rollout.Options{Settle: 100 * time.Millisecond, Timeout: 2 * time.Second})
		return err
	}
	if err := roll("From nothing, all members start together"); err != nil {
		return err
	}

	s.version = 2
	err = roll("Roll to version 2, the leader last")
	if stuck := (*rollout.StuckError)(nil); !errors.As(err, &stuck) {
		return errors.Join(errors.New("the slow member should have stopped the roll"), err)
	}
	fmt.Fprintln(out, err)

	s.slow = ""
	if err := roll("The slow member has joined; a new run resumes"); err != nil {
		return err
	}
	fmt.Fprintf(out, "== Done: %d members have joined\n", s.joined())
	return nil
}

// loadBalancer returns the ARN of a group behind a listener. Its targets are left to the roll.
func loadBalancer(ctx context.Context, cloud awsinterfaces.Cloud) (string, error) {
	vpc := &tasks.VPC{Name: "main", CIDR: "172.20.0.0/16"}
	subnet := &tasks.Subnet{Name: "a", VPC: vpc, CIDR: "172.20.1.0/24", AvailabilityZone: "us-east-1a"}
	group := &tasks.TargetGroup{
		Name: "members", VPC: vpc, Protocol: types.ProtocolEnumTcp, Port: 2181, TargetType: types.TargetTypeEnumIp,
		HealthyThreshold: 2, Attributes: map[string]string{"deregistration_delay.timeout_seconds": "0"},
	}
	lb := &tasks.LoadBalancer{Name: "lb", Type: types.LoadBalancerTypeEnumNetwork, Scheme: types.LoadBalancerSchemeEnumInternal, Subnets: []*tasks.Subnet{subnet}}
	listener := &tasks.Listener{Name: "members", LoadBalancer: lb, Protocol: types.ProtocolEnumTcp, Port: 2181, Action: tasks.Forward(group)}
	result, err := tasks.NewStack("rollout", cloud, fi.Options{}).Apply(ctx, vpc, subnet, group, lb, listener)
	return result.ID(group), err
}

package cloudmock

import (
	"net/http"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/trueup/trueup/cloudmock/internal/core"
	"github.com/trueup/trueup/cloudmock/internal/mockec2"
)

// bucket identifies a token bucket within an account and region.
type bucket struct {
	name   string
	size   time.Duration // a count, typed for multiplying with refill
	refill time.Duration // the time that one token takes
}

// bucketsOf returns the buckets from which a call takes a token.
func bucketsOf(req request) []bucket {
	if req.api == mockec2.API {
		return []bucket{ec2Bucket(req.operation, req.input)}
	}
	return []bucket{{"elbv2 account", 40, time.Second / 10}, elbv2Bucket(req.operation)}
}

// Source: ELB User Guide, "Request throttling for the Elastic Load Balancing API".
func elbv2Bucket(operation string) bucket {
	switch {
	case operation == "CreateLoadBalancer", operation == "SetSubnets":
		return bucket{"elbv2 resource-intensive", 10, 5 * time.Second}
	case operation == "RegisterTargets", operation == "DeregisterTargets":
		return bucket{"elbv2 registration", 20, time.Second / 4}
	case core.IsWrite(operation):
		return bucket{"elbv2 mutating", 20, time.Second / 3}
	}
	return bucket{"elbv2 non-mutating", 40, time.Second / 10}
}

// Source: EC2 Developer Guide, "Request throttling for the Amazon EC2 API". Each action has its own bucket.
func ec2Bucket(operation string, input any) bucket {
	switch {
	case operation == "CreateTags", operation == "DeleteTags":
		return bucket{operation, 100, time.Second / 10}
	case operation == "CreateNatGateway", operation == "DeleteNatGateway":
		return bucket{operation, 10, time.Second}
	case core.IsWrite(operation):
		return bucket{operation, 50, time.Second / 5}
	case isCostlyListing(input):
		return bucket{operation, 50, time.Second / 10}
	}
	return bucket{operation, 100, time.Second / 20}
}

// isCostlyListing is true of the listings that have a smaller bucket when they are neither narrowed nor paged.
func isCostlyListing(input any) bool {
	switch in := input.(type) {
	case *ec2.DescribeSecurityGroupsInput:
		return len(in.Filters)+len(in.GroupIds)+len(in.GroupNames) == 0 && in.MaxResults == nil
	case *ec2.DescribeNetworkInterfacesInput:
		return len(in.Filters)+len(in.NetworkInterfaceIds) == 0 && in.MaxResults == nil
	case *ec2.DescribeInstancesInput:
		return len(in.Filters)+len(in.InstanceIds) == 0 && in.MaxResults == nil
	}
	return false
}

// throttled returns a service's refusal for an empty bucket. ELBv2's guide calls it ThrottlingException.
// Source of the code on the wire: github.com/kubernetes-sigs/aws-load-balancer-controller/issues/1871.
func throttled(api *core.API) error {
	if api == mockec2.API {
		return &core.Error{Code: "RequestLimitExceeded", Message: "Request limit exceeded.", Status: http.StatusServiceUnavailable}
	}
	return core.Errorf("Throttling", "Rate exceeded")
}

// tokens is the state of one region's buckets, each kept as the time at which it is full again.
type tokens struct {
	mu     sync.Mutex
	fullAt map[bucket]time.Time
}

// take removes a token from each bucket, or from none if one is empty.
func (t *tokens) take(buckets []bucket) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	debt := func(b bucket) time.Duration { return max(t.fullAt[b].Sub(now), 0) + b.refill }
	for _, b := range buckets {
		if debt(b) > b.size*b.refill {
			return false
		}
	}
	for _, b := range buckets {
		t.fullAt[b] = now.Add(debt(b))
	}
	return true
}

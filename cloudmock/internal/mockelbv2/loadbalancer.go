package mockelbv2

import (
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/cloudmock/internal/core"
	"github.com/trueup/trueup/cloudmock/internal/store"
)

type loadBalancer struct {
	types.LoadBalancer
	state      core.Transition[types.LoadBalancerStateEnum]
	attributes map[string]string // those that have been set
}

func (b loadBalancer) isApplication() bool { return b.Type == types.LoadBalancerTypeEnumApplication }
func (b loadBalancer) isNetwork() bool     { return b.Type == types.LoadBalancerTypeEnumNetwork }
func (b loadBalancer) isGateway() bool     { return b.Type == types.LoadBalancerTypeEnumGateway }
func (b loadBalancer) isInternal() bool    { return b.Scheme == types.LoadBalancerSchemeEnumInternal }
func (b loadBalancer) isDualstack() bool   { return b.IpAddressType != types.IpAddressTypeIpv4 }

func (b loadBalancer) hasZone(name string) bool {
	return slices.ContainsFunc(b.AvailabilityZones, func(z types.AvailabilityZone) bool { return *z.ZoneName == name })
}

var (
	loadBalancers = declare[loadBalancer](naming{
		arnType:      "loadbalancer",
		arnRest:      regexp.MustCompile(`^(app|net|gwy)/[A-Za-z0-9-]{1,32}/[0-9a-f]{16}$`),
		noun:         "load balancer",
		notFoundCode: "LoadBalancerNotFound",
		notFoundText: "Load balancer '%s' not found",
	})
	loadBalancersByName = store.NewIndex(loadBalancers.table, func(b loadBalancer) []string { return []string{*b.LoadBalancerName} })
)

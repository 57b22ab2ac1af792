package mockelbv2

import (
	"cmp"
	"context"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/cloudmock/internal/core"
)

func init() { core.Register(API, Service.DescribeAccountLimits, "Marker", "PageSize") }

type accountLimit struct {
	name string
	max  int
}

// accountLimits gives the quotas in force, and AWS's default for one that is off.
// Source: the AWS CLI's example for describe-account-limits; the quota pages of the guides.
func (s Service) accountLimits() []accountLimit {
	const alb, nlb = "application-load-balancer", "network-load-balancer"
	q, defaults := s.Quotas, core.DefaultQuotas()
	return []accountLimit{
		{"target-groups", cmp.Or(q.TargetGroups, defaults.TargetGroups)},
		{"targets-per-" + alb, q.TargetsPerALB},
		{"listeners-per-" + alb, q.ListenersPerALB},
		{"rules-per-" + alb, q.RulesPerALB},
		{nlb + "s", cmp.Or(q.NetworkLoadBalancers, defaults.NetworkLoadBalancers)},
		{"targets-per-" + nlb, q.TargetsPerNLB},
		{"targets-per-availability-zone-per-" + nlb, q.TargetsPerNLBZone},
		{"listeners-per-" + nlb, 50},
		{"condition-values-per-alb-rule", 5},
		{"condition-wildcards-per-alb-rule", 6},
		{"target-groups-per-" + alb, 100},
		{"target-groups-per-action-on-" + alb, 5},
		{"target-groups-per-action-on-" + nlb, 5},
		{"certificates-per-" + alb, q.CertificatesPerALB},
		{"certificates-per-" + nlb, 25},
		{"targets-per-target-group", q.TargetsPerTargetGroup},
		{"target-id-registrations-per-" + alb, 1000},
		{nlb + "-enis-per-vpc", 1200},
		{alb + "s", cmp.Or(q.ApplicationLoadBalancers, defaults.ApplicationLoadBalancers)},
		{"gateway-load-balancers", 100},
		{"gateway-load-balancers-per-vpc", 100},
		{"geneve-target-groups", 100},
		{"targets-per-availability-zone-per-gateway-load-balancer", 300},
	}
}

// DescribeAccountLimits lists the quotas. Source: cases limits-listed and limits-page-size.
func (s Service) DescribeAccountLimits(_ context.Context, in *elbv2.DescribeAccountLimitsInput, _ ...func(*elbv2.Options)) (*elbv2.DescribeAccountLimitsOutput, error) {
	page, marker, err := describeSlice(s, "limits", paging{marker: in.Marker, size: in.PageSize}, s.accountLimits())
	return &elbv2.DescribeAccountLimitsOutput{Limits: core.Map(page, accountLimit.reply), NextMarker: marker}, err
}

func (l accountLimit) reply() types.Limit {
	return types.Limit{Name: &l.name, Max: aws.String(strconv.Itoa(l.max))}
}

package tasks

import (
	"context"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks/awscall"
)

const (
	attrDeletionProtection = "deletion_protection.enabled"
	attrSecondaryIPs       = "secondary_ips.auto_assigned.per_subnet"
	attrCrossZone          = "load_balancing.cross_zone.enabled"

	maxAttributesPerCall = 20
)

var logKinds = []string{"access_logs", "connection_logs", "health_check_logs"}

// The keys and values are from the SDK's documentation of LoadBalancerAttribute, and the defaults
// from the recordings of live load balancers in github.com/go-to-k/cdk-real-drift.
var balancerAttributes = func() attributeTable[LoadBalancer] {
	both, alb, nlb := func(*LoadBalancer) bool { return true }, (*LoadBalancer).application, (*LoadBalancer).network
	table := attributeTable[LoadBalancer]{
		attrDeletionProtection:       {on(both, "false"), boolean},
		"zonal_shift.config.enabled": {on(both, "false"), boolean},
		attrCrossZone:                {func(t *LoadBalancer) (string, bool) { return strconv.FormatBool(t.application()), true }, boolean},
		"ipv6.deny_all_igw_traffic":  {func(t *LoadBalancer) (string, bool) { return strconv.FormatBool(t.internal()), !t.ipv4Only() }, boolean},

		"idle_timeout.timeout_seconds":                             {on(alb, "60"), number(1, 4000)},
		"client_keep_alive.seconds":                                {on(alb, "3600"), number(60, 604800)},
		"routing.http.desync_mitigation_mode":                      {on(alb, "defensive"), words("monitor", "defensive", "strictest")},
		"routing.http.xff_header_processing.mode":                  {on(alb, "append"), words("append", "preserve", "remove")},
		"routing.http.drop_invalid_header_fields.enabled":          {on(alb, "false"), boolean},
		"routing.http.preserve_host_header.enabled":                {on(alb, "false"), boolean},
		"routing.http.x_amzn_tls_version_and_cipher_suite.enabled": {on(alb, "false"), boolean},
		"routing.http.x_amzn_tls_kx.enabled":                       {on(alb, "false"), boolean},
		"routing.http.xff_client_port.enabled":                     {on(alb, "false"), boolean},
		"routing.http2.enabled":                                    {on(alb, "true"), boolean},
		"waf.fail_open.enabled":                                    {on(alb, "false"), boolean},

		attrSecondaryIPs: {on(nlb, "0"), number(0, 7)},
		"dns_record.client_routing_policy": {
			on(nlb, "any_availability_zone"), words("any_availability_zone", "availability_zone_affinity", "partial_availability_zone_affinity"),
		},
	}
	for i, kind := range logKinds {
		has := alb
		if i == 0 {
			has = both
		}
		table[kind+".s3.enabled"] = attribute[LoadBalancer]{on(has, "false"), boolean}
		table[kind+".s3.bucket"] = attribute[LoadBalancer]{on(has, ""), freeText}
		table[kind+".s3.prefix"] = attribute[LoadBalancer]{on(has, ""), freeText}
	}
	return table
}()

// balancerAttributeDefaults leaves out what AWS never takes back: a log bucket, and secondary addresses.
func balancerAttributeDefaults(t *LoadBalancer) map[string]string {
	defaults := balancerAttributes.defaults(t)
	delete(defaults, attrSecondaryIPs)
	for _, kind := range logKinds {
		delete(defaults, kind+".s3.bucket")
	}
	return defaults
}

func checkLogBuckets(t *LoadBalancer, p *fi.Problems) {
	for _, kind := range logKinds {
		bucket := kind + ".s3.bucket"
		if t.Attributes[bucket] != "" {
			continue
		}
		if delete(t.Attributes, bucket); t.Attributes[kind+".s3.enabled"] == "true" { // AWS refuses an empty bucket
			p.Add("Attributes", kind+" are on but have no bucket", "set "+bucket)
		}
	}
	if t.application() && t.Attributes[attrCrossZone] == "false" {
		p.Add("Attributes", "an application load balancer always balances across zones", "set "+attrCrossZone+" on its target groups instead")
	}
}

func balancerAttributeMap(attributes []types.LoadBalancerAttribute) map[string]string {
	return keyed(attributes, func(a types.LoadBalancerAttribute) (key, value *string) { return a.Key, a.Value })
}

func (c elbClient) readBalancerAttributes(ctx context.Context, r fi.Resource[LoadBalancer]) error {
	out, err := awscall.Do(ctx, c.api.DescribeLoadBalancerAttributes, &elbv2.DescribeLoadBalancerAttributesInput{LoadBalancerArn: &r.ID})
	if err == nil {
		r.State.Attributes = balancerAttributeMap(out.Attributes)
	}
	return err
}

// modifyBalancerAttributes sends the keys in sorted order, which keeps those of the logs together in the first call.
func (c elbClient) modifyBalancerAttributes(ctx context.Context, ch *fi.Change[LoadBalancer]) error {
	want := ch.Desired.Attributes
	for keys := range slices.Chunk(balancerAttributes.toSend(ch.Desired, ch.Actual.Attributes, want), maxAttributesPerCall) {
		out, err := awscall.Do(ctx, c.api.ModifyLoadBalancerAttributes, &elbv2.ModifyLoadBalancerAttributesInput{
			LoadBalancerArn: &ch.ID,
			Attributes: mapped(keys, func(key string) types.LoadBalancerAttribute {
				return types.LoadBalancerAttribute{Key: &key, Value: aws.String(want[key])}
			}),
		})
		if err != nil {
			return err
		}
		ch.Actual.Attributes = balancerAttributeMap(out.Attributes)
		ch.Replied()
	}
	return nil
}

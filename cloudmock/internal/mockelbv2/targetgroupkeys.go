package mockelbv2

import (
	"math"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// The keys that a rule beyond the table speaks of.
const (
	keyStickiness           = "stickiness.enabled"
	keyStickinessType       = "stickiness.type"
	keyCookieName           = "stickiness.app_cookie.cookie_name"
	keyCrossZone            = "load_balancing.cross_zone.enabled"
	keyAlgorithm            = "load_balancing.algorithm.type"
	keyAnomalyMitigation    = "load_balancing.algorithm.anomaly_mitigation"
	keySlowStart            = "slow_start.duration_seconds"
	keyPreserveClientIP     = "preserve_client_ip.enabled"
	keyUnhealthyTermination = "target_health_state.unhealthy.connection_termination.enabled"
	keyUnhealthyDraining    = "target_health_state.unhealthy.draining_interval_seconds"
	keyFailoverDeregistered = "target_failover.on_deregistration"
	keyFailoverUnhealthy    = "target_failover.on_unhealthy"
	keyMultiValueHeaders    = "lambda.multi_value_headers.enabled"
	keyDNSFailover          = "target_group_health.dns_failover.minimum_healthy_targets."
	keyUnhealthyRouting     = "target_group_health.unhealthy_state_routing.minimum_healthy_targets."
)

// Source: drift corpus for the defaults and for which groups report a key; SDK,
// TargetGroupAttribute, for the values. The unlisted keys are in the SDK but in no recording.
var targetGroupAttributes = attributeTable[targetGroup]{
	{key: keyStickiness, applies: notLambda, initial: always("false"), check: boolean},
	{key: "deregistration_delay.timeout_seconds", applies: notLambda, initial: always("300"), check: between(0, 3600)},
	{key: keyStickinessType, applies: notLambda, initial: defaultStickinessType, check: checkedWithGroup},

	{key: keyCrossZone, applies: httpOrNetwork, initial: always("use_load_balancer_configuration"), check: crossZone},
	{key: keyDNSFailover + "count", applies: httpOrNetwork, initial: always("1"), check: offOrPositive},
	{key: keyDNSFailover + "percentage", applies: httpOrNetwork, initial: always("off"), check: offOrPercentage},
	{key: keyUnhealthyRouting + "count", applies: httpOrNetwork, initial: always("1"), check: between(1, math.MaxInt32)},
	{key: keyUnhealthyRouting + "percentage", applies: httpOrNetwork, initial: always("off"), check: offOrPercentage},

	{key: keyAlgorithm, applies: targetGroup.isHTTP, initial: always("round_robin"),
		check: oneOf("Load balancer algorithm", "round_robin", "weighted_random", "least_outstanding_requests")},
	{key: keyAnomalyMitigation, applies: targetGroup.isHTTP, initial: always("off"), check: oneOf("", "off", "on")},
	{key: keySlowStart, applies: targetGroup.isHTTP, initial: always("0"), check: between(30, 900).or("0")},
	{key: "stickiness.lb_cookie.duration_seconds", applies: targetGroup.isHTTP, initial: always("86400"), check: between(1, 604800)},
	{key: "stickiness.app_cookie.duration_seconds", applies: targetGroup.isHTTP, initial: always("86400"), check: between(1, 604800)},
	{key: keyCookieName, applies: targetGroup.isHTTP, initial: always(""), check: cookieName},
	{key: "waf.http2.traffic_inspection_behavior", applies: isHTTP2, unlisted: true,
		check: oneOf("", "inspect_immediately", "inspect_after_sufficient_data")},
	{key: "routing.http2.rst_stream_error_forwarding.enabled", applies: isHTTP2OrGRPC, unlisted: true, check: boolean},

	{key: "proxy_protocol_v2.enabled", applies: targetGroup.isNetwork, initial: always("false"), check: boolean},
	{key: keyPreserveClientIP, applies: targetGroup.isNetwork, initial: whether(preservesClientIP), check: boolean},
	{key: "deregistration_delay.connection_termination.enabled", applies: targetGroup.isNetwork,
		initial: whether(targetGroup.isUDP), check: boolean},
	{key: keyUnhealthyTermination, applies: networkButNotALB, initial: always("true"), check: boolean},
	{key: keyUnhealthyDraining, applies: networkButNotALB, initial: always("0"), check: between(0, 360000)},

	{key: keyFailoverDeregistered, applies: targetGroup.isGeneve, initial: always("no_rebalance"), check: failover},
	{key: keyFailoverUnhealthy, applies: targetGroup.isGeneve, initial: always("no_rebalance"), check: failover},
	{key: "send_tcp_reset.on_unhealthy.enabled", applies: targetGroup.isGeneve, unlisted: true, check: boolean},
	{key: "send_tcp_reset.on_deregistration.enabled", applies: targetGroup.isGeneve, unlisted: true, check: boolean},

	{key: keyMultiValueHeaders, applies: targetGroup.isLambda, initial: always("false"), check: boolean},
}

func notLambda(g targetGroup) bool     { return !g.isLambda() }
func httpOrNetwork(g targetGroup) bool { return g.isHTTP() || g.isNetwork() }
func isHTTP2(g targetGroup) bool       { return aws.ToString(g.ProtocolVersion) == "HTTP2" }
func isHTTP2OrGRPC(g targetGroup) bool { return isHTTP2(g) || g.isGRPC() }

func networkButNotALB(g targetGroup) bool {
	return g.isNetwork() && g.TargetType != types.TargetTypeEnumAlb
}

func always(value string) func(targetGroup) string {
	return func(targetGroup) string { return value }
}

func whether(test func(targetGroup) bool) func(targetGroup) string {
	return func(g targetGroup) string { return strconv.FormatBool(test(g)) }
}

func preservesClientIP(g targetGroup) bool {
	return g.TargetType != types.TargetTypeEnumIp || g.isUDP() || g.isQUIC()
}

func defaultStickinessType(g targetGroup) string {
	switch {
	case g.isHTTP():
		return "lb_cookie"
	case g.isGeneve():
		return "source_ip_dest_ip_proto"
	}
	return "source_ip"
}

// checkedWithGroup is for the stickiness type, whose values depend on the group: see checkStickiness.
func checkedWithGroup(string, string) error { return nil }

// Source: preflight, tg-attr-cross-zone-value.
func crossZone(key, value string) error {
	if value != "use_load_balancer_configuration" && boolean(key, value) != nil {
		return invalid("'%s' must be one of use_load_balancer_configuration,true,false", key)
	}
	return nil
}

// Source: preflight, tg-attr-health-count-value.
func offOrPositive(key, value string) error {
	if between(1, math.MaxInt32).or("off")(key, value) != nil {
		return invalid("The value of '%s' must be 'off' or a positive integer", key)
	}
	return nil
}

// Source: preflight, tg-attr-health-percentage-range.
func offOrPercentage(key, value string) error {
	if n, _ := strconv.Atoi(value); n > 100 {
		return invalid("'%s' must be 'off' or an integer from 1 to 100 inclusive", key)
	}
	return offOrPositive(key, value)
}

// Source: preflight, tg-attr-target-failover-value.
func failover(key, value string) error {
	return oneOf(value, "rebalance", "no_rebalance")(key, value)
}

// Source: SDK, TargetGroupAttribute.
func cookieName(key, value string) error {
	if strings.HasPrefix(value, "AWSALB") {
		return invalid("'%s' cannot start with a reserved prefix: AWSALB, AWSALBAPP or AWSALBTG", key)
	}
	return nil
}

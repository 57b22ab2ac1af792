package mockelbv2

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// Source: cases rule-five-conditions, rule-five-values-in-all and rule-six-wildcards.
const (
	maxConditions         = 5
	maxConditionValues    = 5
	maxConditionWildcards = 6
)

const (
	fieldHeader = "http-header"
	fieldMethod = "http-request-method"
	fieldHost   = "host-header"
	fieldQuery  = "query-string"
	fieldPath   = "path-pattern"
	fieldSource = "source-ip"
)

// conditionConfigs names the member that belongs to each field.
var conditionConfigs = map[string]string{
	fieldHeader: "HttpHeaderConfig", fieldMethod: "HttpRequestMethodConfig", fieldHost: "HostHeaderConfig",
	fieldQuery: "QueryStringConfig", fieldPath: "PathPatternConfig", fieldSource: "SourceIpConfig",
}

// matches is what a condition compares a request with.
type matches struct {
	values, regexes []string
	pairs           []types.QueryStringKeyValuePair
}

// resolveConditions checks the conditions of a rule, and returns them as AWS reports them.
// Source: cases rule-needs-a-condition, rule-one-path-or-host-condition,
// rule-one-method-or-source-condition and rule-header-and-query-conditions-repeat.
func resolveConditions(b loadBalancer, given []types.RuleCondition) ([]types.RuleCondition, error) {
	switch {
	case len(given) == 0:
		return nil, invalid("A condition must be specified")
	case len(given) > maxConditions:
		return nil, invalid("You can specify up to %d conditions", maxConditions)
	case !b.isApplication():
		return given, checkNetworkConditions(b, given)
	}
	var resolved []types.RuleCondition
	var values, wildcards int
	seen := map[string]bool{}
	for _, c := range given {
		field := aws.ToString(c.Field)
		m, err := matchesOf(c)
		if err != nil {
			return nil, err
		}
		if seen[field] && field != fieldHeader && field != fieldQuery {
			return nil, invalid("A rule can only have one '%s' condition", field)
		}
		values, wildcards = values+len(m.values)+len(m.regexes)+len(m.pairs), wildcards+m.wildcards()
		if err := checkConditionTotals(values, wildcards); err != nil {
			return nil, err
		}
		if err := m.check(c); err != nil {
			return nil, err
		}
		seen[field], resolved = true, append(resolved, m.reply(c))
	}
	slices.SortStableFunc(resolved, func(a, b types.RuleCondition) int { return cmp.Compare(*a.Field, *b.Field) })
	return resolved, nil
}

func checkConditionTotals(values, wildcards int) error {
	switch {
	case values > maxConditionValues:
		return invalid("A rule can only have '%d' condition values and regex values", maxConditionValues)
	case wildcards > maxConditionWildcards:
		return invalid("A rule can only have '%d' condition wildcards", maxConditionWildcards)
	}
	return nil
}

// Source: cases rule-on-ipv4-nlb and rule-on-dualstack-nlb.
func checkNetworkConditions(b loadBalancer, given []types.RuleCondition) error {
	if !b.isNetwork() || !b.isDualstack() {
		return misconfigured("Rules are supported only on application load balancers and dualstack network load balancers")
	}
	m, err := matchesOf(given[0])
	if err != nil {
		return err
	}
	source := given[0].SourceIpConfig
	if len(given) > 1 || source == nil || len(m.values) > 0 || !slices.Contains(source.IpAddressType.Values(), source.IpAddressType) {
		return invalid("A rule of a network load balancer must have one 'source-ip' condition, with only an IP address type")
	}
	return nil
}

// matchesOf wants a condition in exactly one spelling, and that of its field.
// Source: cases rule-condition-needs-field, rule-unknown-field, rule-config-matches-field and rule-conditions-cannot-be-sent-back.
func matchesOf(c types.RuleCondition) (matches, error) {
	field, configs := aws.ToString(c.Field), configsOf(c)
	config, known := conditionConfigs[field]
	m, typed := configs[field]
	short, hasShortForm := len(c.Values)+len(c.RegexValues) > 0, field == fieldHost || field == fieldPath
	switch {
	case field == "":
		return m, invalid("A condition field must be specified")
	case !known:
		return m, invalid("Condition field '%s' must be one of 'http-header,http-request-method,host-header,query-string,path-pattern,source-ip'", field)
	case typed && short:
		return m, invalid("You cannot provide both Values and '%s' for a condition of type '%s'", config, field)
	case !typed && !hasShortForm:
		return m, invalid("For conditions of type '%s', you must specify the following fields: '%s'", field, config)
	case !typed && !short:
		return m, invalid("For conditions of type '%s', you must specify the following fields: 'Values or RegexValues or %s'", field, config)
	case len(configs) > 1 || !typed && len(configs) > 0:
		return m, invalid("For conditions of type '%s', you cannot specify the config of another type", field)
	case short:
		return matches{values: c.Values, regexes: c.RegexValues}, nil
	}
	return m, nil
}

// configsOf returns the configs that a condition has, by field.
func configsOf(c types.RuleCondition) map[string]matches {
	configs := map[string]matches{}
	if x := c.HttpHeaderConfig; x != nil {
		configs[fieldHeader] = matches{values: x.Values, regexes: x.RegexValues}
	}
	if x := c.HttpRequestMethodConfig; x != nil {
		configs[fieldMethod] = matches{values: x.Values}
	}
	if x := c.HostHeaderConfig; x != nil {
		configs[fieldHost] = matches{values: x.Values, regexes: x.RegexValues}
	}
	if x := c.QueryStringConfig; x != nil {
		configs[fieldQuery] = matches{pairs: x.Values}
	}
	if x := c.PathPatternConfig; x != nil {
		configs[fieldPath] = matches{values: x.Values, regexes: x.RegexValues}
	}
	if x := c.SourceIpConfig; x != nil {
		configs[fieldSource] = matches{values: x.Values}
	}
	return configs
}

// reply returns c as AWS reports it. In the drift corpus, conditions and their values lose
// their order to one that we cannot predict. Here they are sorted.
// Source: cases rule-conditions-come-back-twice and rule-header-condition-has-no-values.
func (m matches) reply(c types.RuleCondition) types.RuleCondition {
	values, regexes := slices.Sorted(slices.Values(m.values)), slices.Sorted(slices.Values(m.regexes))
	out := types.RuleCondition{Field: c.Field, QueryStringConfig: c.QueryStringConfig}
	switch *c.Field {
	case fieldHeader:
		out.HttpHeaderConfig = &types.HttpHeaderConditionConfig{HttpHeaderName: c.HttpHeaderConfig.HttpHeaderName, Values: values, RegexValues: regexes}
	case fieldMethod:
		out.HttpRequestMethodConfig = &types.HttpRequestMethodConditionConfig{Values: values}
	case fieldHost:
		out.Values, out.RegexValues = values, regexes
		out.HostHeaderConfig = &types.HostHeaderConditionConfig{Values: values, RegexValues: regexes}
	case fieldPath:
		out.Values, out.RegexValues = values, regexes
		out.PathPatternConfig = &types.PathPatternConditionConfig{Values: values, RegexValues: regexes}
	case fieldSource:
		out.SourceIpConfig = &types.SourceIpConditionConfig{Values: values}
	}
	return out
}

package mockelbv2

import (
	"regexp/syntax"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// Source: cases rule-transform-refusals and rule-one-rewrite-per-transform; SDK, RuleTransform.
func checkTransforms(b loadBalancer, transforms []types.RuleTransform) error {
	seen := map[types.TransformTypeEnum]bool{}
	for _, t := range transforms {
		rewrites, ok := rewritesOf(t)
		switch {
		case !b.isApplication():
			return invalid("You cannot specify transforms on load balancers of type '%s'", b.Type)
		case !ok:
			return invalid("A transform must have a type among '%s' and only the config of that type", join(t.Type.Values()))
		case seen[t.Type]:
			return invalid("You cannot specify multiple transforms of type '%s'", t.Type)
		case len(rewrites) != 1:
			return invalid("A transform of type '%s' must have exactly one rewrite", t.Type)
		}
		if err := checkRewrite(rewrites[0]); err != nil {
			return err
		}
		seen[t.Type] = true
	}
	return nil
}

func rewritesOf(t types.RuleTransform) ([]types.RewriteConfig, bool) {
	switch host, url := t.HostHeaderRewriteConfig, t.UrlRewriteConfig; {
	case t.Type == types.TransformTypeEnumHostHeaderRewrite && host != nil:
		return host.Rewrites, url == nil
	case t.Type == types.TransformTypeEnumUrlRewrite && url != nil:
		return url.Rewrites, host == nil
	}
	return nil, false
}

// Source: SDK, RewriteConfig.
func checkRewrite(r types.RewriteConfig) error {
	switch regex := aws.ToString(r.Regex); {
	case regex == "" || r.Replace == nil:
		return invalid("A rewrite must have a regex and a replacement")
	case max(utf8.RuneCountInString(regex), utf8.RuneCountInString(*r.Replace)) > 1024:
		return invalid("The regex and the replacement of a rewrite cannot contain more than 1024 characters")
	case !isRuleRegex(regex):
		return invalid("The rewrite regex '%s' is not valid", regex)
	}
	return nil
}

// isRuleRegex uses Go's syntax, which like AWS's has no lookaround and no backreferences.
func isRuleRegex(text string) bool {
	_, err := syntax.Parse(text, syntax.Perl)
	return err == nil
}

package mockelbv2

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/cloudmock/internal/core"
)

func badAction(format string, args ...any) error {
	return core.Errorf("InvalidLoadBalancerAction", format, args...)
}

var (
	fixedStatusCode  = regexp.MustCompile(`^(2|4|5)\d\d$`)
	redirectProtocol = regexp.MustCompile(`^(HTTPS?|#\{protocol\})$`)
)

// Source: the API model.
func (c *constraints) actions(list string, actions []types.Action) {
	for i, a := range actions {
		member := fmt.Sprintf("%s.%d.member.", list, i+1)
		checkEnum(c, member+"type", a.Type)
		c.between(member+"order", a.Order, 1, 50000)
		if f := a.FixedResponseConfig; f != nil {
			c.pattern(member+"fixedResponseConfig.statusCode", aws.String(aws.ToString(f.StatusCode)), fixedStatusCode)
			c.length(member+"fixedResponseConfig.messageBody", f.MessageBody, 0, 1024)
			c.length(member+"fixedResponseConfig.contentType", f.ContentType, 0, 32)
		}
		if r := a.RedirectConfig; r != nil {
			checkEnum(c, member+"redirectConfig.statusCode", r.StatusCode)
			c.pattern(member+"redirectConfig.protocol", r.Protocol, redirectProtocol)
			c.length(member+"redirectConfig.host", r.Host, 1, 128)
			c.length(member+"redirectConfig.path", r.Path, 1, 128)
			c.length(member+"redirectConfig.query", r.Query, 0, 128)
		}
	}
}

// resolveActions checks the actions of a rule, and returns them as AWS reports them.
// Authentication is not modelled, so a rule that passes has exactly one action.
func (s Service) resolveActions(e entrance, given []types.Action) ([]types.Action, error) {
	if err := e.checkActionTypes(given); err != nil {
		return nil, err
	}
	a := given[0]
	err := checkActionConfig(a)
	if err != nil {
		return nil, err
	}
	switch a.Type {
	case types.ActionTypeEnumForward:
		a, err = s.resolveForward(e, a)
	case types.ActionTypeEnumRedirect:
		a.RedirectConfig, err = e.resolveRedirect(*a.RedirectConfig)
	default:
		err = checkFixedResponse(*a.FixedResponseConfig)
	}
	return []types.Action{a}, err
}

// Source: cases listener-nlb-only-forwards, listener-oidc-needs-https, rule-two-fixed-responses and rule-one-final-action.
func (e entrance) checkActionTypes(actions []types.Action) error {
	if len(actions) == 0 {
		return invalid("An action must be specified")
	}
	seen := map[types.ActionTypeEnum]bool{}
	for _, a := range actions {
		forwards := a.Type == types.ActionTypeEnumForward
		final := forwards || a.Type == types.ActionTypeEnumRedirect || a.Type == types.ActionTypeEnumFixedResponse
		switch {
		case a.Type == "":
			return invalid("An action type must be specified")
		case !forwards && !e.balancer.isApplication():
			return badAction("The action type '%s' is not valid with %s load balancers", a.Type, e.balancer.Type)
		case !final && !e.isHTTPS():
			return badAction("Actions of type '%s' are supported only on HTTPS listeners", a.Type)
		case !final:
			return core.NotModelled("the action type %s", a.Type)
		case seen[a.Type]:
			return badAction("You cannot specify multiple of the following action type: '%s'", a.Type)
		}
		seen[a.Type] = true
	}
	if len(actions) > 1 {
		return badAction("You can specify only one of the following action types: 'forward, redirect, fixed-response'")
	}
	return nil
}

// checkActionConfig wants the members of the action's type, and no others.
// Source: cases listener-redirect-needs-config and listener-fixed-response-needs-config; SDK, Action.
func checkActionConfig(a types.Action) error {
	configs := []struct {
		of      types.ActionTypeEnum
		name    string
		present bool
	}{
		{types.ActionTypeEnumForward, "TargetGroupArn or ForwardConfig", a.TargetGroupArn != nil || a.ForwardConfig != nil},
		{types.ActionTypeEnumRedirect, "RedirectConfig", a.RedirectConfig != nil},
		{types.ActionTypeEnumFixedResponse, "FixedResponseConfig", a.FixedResponseConfig != nil},
		{types.ActionTypeEnumAuthenticateOidc, "AuthenticateOidcConfig", a.AuthenticateOidcConfig != nil},
		{types.ActionTypeEnumAuthenticateCognito, "AuthenticateCognitoConfig", a.AuthenticateCognitoConfig != nil},
		{types.ActionTypeEnumJwtValidation, "JwtValidationConfig", a.JwtValidationConfig != nil},
	}
	var stray error
	for _, config := range configs {
		switch {
		case config.of == a.Type && !config.present:
			return badAction("For actions of type '%s', you must specify the following fields: '%s'", a.Type, config.name)
		case config.of != a.Type && config.present:
			stray = badAction("For actions of type '%s', you cannot specify the following fields: '%s'", a.Type, config.name)
		}
	}
	return stray
}

var fixedContentTypes = []string{"text/html", "application/json", "application/javascript", "text/css", "text/plain"}

// Source: cases listener-fixed-response-content-type and listener-fixed-response-status-alone.
func checkFixedResponse(f types.FixedResponseActionConfig) error {
	if f.ContentType != nil && !slices.Contains(fixedContentTypes, *f.ContentType) {
		return badAction("The ContentType must be one of:'%s'.", strings.Join(fixedContentTypes, "', '"))
	}
	return nil
}

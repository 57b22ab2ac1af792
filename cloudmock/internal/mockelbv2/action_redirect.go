package mockelbv2

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// resolveRedirect fills in the parts that a redirect leaves as they are.
// Source: case listener-redirect-fills-placeholders.
func (l listener) resolveRedirect(r types.RedirectActionConfig) (*types.RedirectActionConfig, error) {
	r.Protocol = cmp.Or(r.Protocol, aws.String("#{protocol}"))
	r.Port = cmp.Or(r.Port, aws.String("#{port}"))
	r.Host = cmp.Or(r.Host, aws.String("#{host}"))
	r.Path = cmp.Or(r.Path, aws.String("/#{path}"))
	r.Query = cmp.Or(r.Query, aws.String("#{query}"))
	return &r, cmp.Or(checkRedirectParts(r), l.checkRedirectLeadsAway(r))
}

// Source: cases listener-redirect-path and listener-redirect-port; SDK, RedirectActionConfig.
func checkRedirectParts(r types.RedirectActionConfig) error {
	switch port, err := strconv.ParseUint(*r.Port, 10, 16); {
	case r.StatusCode == "":
		return invalid("A redirect status code must be specified")
	case *r.Port != "#{port}" && (err != nil || port == 0):
		return badAction("The Port parameter must be either an integer between 1 and 65535 or '#{port}'.")
	case !holdsOnly(*r.Host, "host"):
		return badAction("The Host parameter must be a valid host name, and may contain the placeholder '#{host}' once.")
	case !strings.HasPrefix(*r.Path, "/") || !holdsOnly(*r.Path, "path", "host", "port"):
		return badAction("The Path parameter must be a valid path, should start with a '/', and may contain " +
			"up to one of each of these placeholders: '#{path}', '#{host}', '#{port}'.")
	case !holdsOnly(*r.Query, "protocol", "host", "port", "path", "query"):
		return badAction("The Query parameter must be a valid query, and may contain up to one of each placeholder.")
	}
	return nil
}

// holdsOnly reports whether text has no placeholders but the named ones, each at most once.
func holdsOnly(text string, placeholders ...string) bool {
	for _, name := range placeholders {
		text = strings.Replace(text, "#{"+name+"}", "x", 1)
	}
	return !strings.Contains(text, "#{")
}

// Source: case listener-redirect-loop; Application Load Balancer guide, "Redirect actions",
// by which a new query is not enough.
func (l listener) checkRedirectLeadsAway(r types.RedirectActionConfig) error {
	sameProtocol := *r.Protocol == "#{protocol}" || *r.Protocol == string(l.Protocol)
	samePort := *r.Port == "#{port}" || *r.Port == strconv.Itoa(int(*l.Port))
	switch {
	case l.isHTTPS() && !sameProtocol:
		return badAction("You cannot redirect HTTPS to HTTP.")
	case sameProtocol && samePort && *r.Host == "#{host}" && *r.Path == "/#{path}":
		return badAction("The redirect configuration is not valid because it creates a loop.")
	}
	return nil
}

package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
)

// region is the one whose zones the cases name.
const region = "us-east-1"

func configure(ctx context.Context, o options) (aws.Config, error) {
	if o.account {
		return config.LoadDefaultConfig(ctx, config.WithRegion(region))
	}
	endpoint, err := loopback(o.endpoint)
	return aws.Config{
		Region: region, BaseEndpoint: &endpoint,
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: "test", SecretAccessKey: "test"}, nil
		}),
		HTTPClient: &http.Client{ // no proxy and no redirect, so that calls stay on this machine
			Transport:     &http.Transport{},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, err
}

// loopback returns the endpoint in a form that needs no name lookup, if it is on this machine.
func loopback(endpoint string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(endpoint))
	if err == nil && (u.Scheme == "http" || u.Scheme == "https") {
		if strings.EqualFold(u.Hostname(), "localhost") {
			u.Host = strings.TrimSuffix(net.JoinHostPort("127.0.0.1", u.Port()), ":")
		}
		if address, err := netip.ParseAddr(u.Hostname()); err == nil && address.IsLoopback() {
			return u.String(), nil
		}
	}
	return "", fmt.Errorf("-endpoint %q is not a loopback URL; use one like http://127.0.0.1:4566", endpoint)
}

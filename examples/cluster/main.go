// Cluster is a command-line program for a three-zone network with two load balancers.
//
// With no arguments it gives a tour on the in-memory mock: it builds the stack, changes a port that is in
// use, and destroys everything. With a command it is the program itself:
//
//	cluster plan                                    # on an in-memory mock, which starts empty each time
//	cluster apply --endpoint http://127.0.0.1:4566  # on a mock server
//	cluster apply --aws --api-port 8443             # on your AWS account, where it costs money
//
// The tasks are in internal/clusterexample.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"

	"github.com/trueup/trueup/awsinterfaces"
	"github.com/trueup/trueup/cli"
	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/internal/clusterexample"
	"github.com/trueup/trueup/tasks"
)

func main() {
	ctx, mock := context.Background(), cloudmock.New(cloudmock.Options{}).Config()
	if len(os.Args) == 1 {
		os.Exit(tour(ctx, mock, os.Stdin, os.Stdout))
	}
	os.Exit(cli.Run(ctx, program(mock), os.Args[1:]))
}

// tour runs three commands on one mock, and returns the exit code.
func tour(ctx context.Context, mock aws.Config, in io.Reader, out io.Writer) int {
	for _, command := range []string{"apply --yes", "apply --yes --api-port 8443 --allow-replace", "destroy --yes"} {
		fmt.Fprintf(out, "== cluster %s\n\n", command)
		p := program(mock)
		p.Stdin, p.Stdout = in, out
		if code := cli.Run(ctx, p, strings.Fields(command)); code != 0 {
			return code
		}
		fmt.Fprintln(out)
	}
	return 0
}

// program works on the given mock unless its flags choose another cloud.
func program(mock aws.Config) cli.Program {
	s := &settings{mock: mock, apiPort: 6443}
	return cli.Program{Name: "cluster", Flags: s.define, Setup: s.setup, Applied: printAddresses}
}

type settings struct {
	mock     aws.Config
	onAWS    bool
	endpoint string
	apiPort  int32
}

func (s *settings) define(flags *flag.FlagSet) {
	flags.BoolVar(&s.onAWS, "aws", false, "use your AWS account instead of an in-memory mock")
	flags.Func("endpoint", "use the mock server at this `URL`, with dummy credentials", func(text string) error {
		s.endpoint = strings.TrimSpace(text)
		if u, err := url.Parse(s.endpoint); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return errors.New("use a URL such as http://127.0.0.1:4566")
		}
		return nil
	})
	flags.Func("api-port", "the `port` of the API servers (default 6443)", func(text string) error {
		port, err := strconv.ParseUint(strings.TrimSpace(text), 10, 16)
		if err != nil || port == 0 {
			return errors.New("use a number from 1 to 65535")
		}
		s.apiPort = int32(port)
		return nil
	})
}

func (s *settings) setup(ctx context.Context, opts fi.Options) (*fi.Stack, []fi.Task, error) {
	cfg, err := s.config(ctx)
	if err != nil {
		return nil, nil, err
	}
	return tasks.NewStack("cluster", awsinterfaces.FromConfig(cfg), opts), clusterexample.Tasks(cfg.Region, s.apiPort), nil
}

func (s *settings) config(ctx context.Context) (aws.Config, error) {
	switch {
	case s.onAWS && s.endpoint != "":
		return aws.Config{}, errors.New("--aws and --endpoint name different clouds; give one of them")
	case s.onAWS:
		cfg, err := config.LoadDefaultConfig(ctx)
		if err == nil && cfg.Region == "" {
			err = errors.New("your AWS configuration has no region; set AWS_REGION")
		}
		return cfg, err
	case s.endpoint != "":
		dummy := aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: "mock", SecretAccessKey: "mock"}, nil
		})
		return aws.Config{Region: s.mock.Region, BaseEndpoint: &s.endpoint, Credentials: dummy}, nil
	}
	return s.mock, nil
}

func printAddresses(out io.Writer, result *fi.Result) {
	for _, name := range []string{"api", "web"} {
		fmt.Fprintf(out, "%s: %s\n", name, result.Output(&tasks.LoadBalancer{Name: name}, tasks.OutputDNSName))
	}
}

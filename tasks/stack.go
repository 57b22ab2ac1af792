package tasks

import (
	"context"
	"errors"

	"github.com/trueup/trueup/awsinterfaces"
	"github.com/trueup/trueup/fi"
)

// NewStack returns a stack of all the task types in this package, and of any kinds of your own.
// The name tells its resources from those of other stacks in the account and region.
func NewStack(name string, cloud awsinterfaces.Cloud, opts fi.Options, kinds ...*fi.Kind) *fi.Stack {
	network, balancing := ec2Client{cloud.EC2}, elbClient{cloud.ELBV2}
	builtin := []*fi.Kind{
		define(cloud.EC2 != nil, network.vpcs()),
		define(cloud.ELBV2 != nil, balancing.targetGroups()),
	}
	return fi.NewStack(name, opts, append(builtin, kinds...)...)
}

func define[T any, PT interface {
	*T
	fi.Task
}](hasClient bool, def fi.Definition[T]) *fi.Kind {
	if !hasClient {
		def.List = func(context.Context, fi.Query) ([]fi.Resource[T], error) {
			return nil, errors.New("the Cloud lacks a client; set both EC2 and ELBV2, or use awsinterfaces.FromConfig")
		}
	}
	kind, err := fi.Define[T, PT](def)
	if err != nil {
		panic(err) // a mistake in this package that no input can cause, and that fails every test
	}
	return kind
}

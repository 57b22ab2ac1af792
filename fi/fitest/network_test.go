package fitest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks/awscall"
)

// network is a task type that uses the SDK, into which a flaw can be built.
type network struct{ Name, CIDR string }

func (n *network) TaskName() string { return n.Name }

type networks struct {
	flaw   flaw
	client *ec2.Client
}

func toTags(tags map[string]string) (list []types.Tag) {
	for key, value := range tags {
		list = append(list, types.Tag{Key: &key, Value: &value})
	}
	return list
}

func (n networks) describe(ctx context.Context) (vpcs []types.Vpc, err error) {
	for page := new(ec2.DescribeVpcsOutput); ; {
		in := &ec2.DescribeVpcsInput{NextToken: page.NextToken}
		if n.flaw == listTrustsTheRetryer {
			page, err = n.client.DescribeVpcs(ctx, in)
		} else {
			page, err = awscall.Do(ctx, n.client.DescribeVpcs, in)
		}
		if err != nil {
			return nil, err
		}
		vpcs = append(vpcs, page.Vpcs...)
		if page.NextToken == nil || len(page.Vpcs) == 0 && n.flaw == listStopsAtEmptyPage {
			return vpcs, nil
		}
	}
}

func (n networks) list(ctx context.Context, _ fi.Query) (found []fi.Resource[network], _ error) {
	if n.flaw == listWrites {
		_ = n.setTags(ctx, "vpc-00000000", map[string]string{"seen": "yes"})
	}
	vpcs, err := n.describe(ctx)
	if err != nil && n.flaw == listHidesErrors {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for _, vpc := range vpcs {
		tags := map[string]string{}
		for _, tag := range vpc.Tags {
			tags[*tag.Key] = *tag.Value
		}
		found = append(found, fi.Resource[network]{ID: *vpc.VpcId, State: &network{CIDR: *vpc.CidrBlock}, Tags: tags})
	}
	return found, nil
}

func (n networks) create(ctx context.Context, t *network, tags map[string]string) (r fi.Resource[network], _ error) {
	in := &ec2.CreateVpcInput{CidrBlock: &t.CIDR}
	if n.flaw != tagsInSecondCall {
		in.TagSpecifications = []types.TagSpecification{{ResourceType: types.ResourceTypeVpc, Tags: toTags(tags)}}
	}
	send := awscall.Once[ec2.CreateVpcInput, ec2.CreateVpcOutput, ec2.Options]
	if n.flaw == createIsResent {
		send = awscall.Do
	}
	out, err := send(ctx, n.client.CreateVpc, in)
	if err != nil {
		return r, err
	}
	if n.flaw == createReadsAtOnce {
		if _, err := n.client.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{VpcIds: []string{*out.Vpc.VpcId}}); err != nil {
			return r, errors.New("the new network is missing")
		}
	}
	if r.ID = *out.Vpc.VpcId; n.flaw == tagsInSecondCall {
		err = n.setTags(ctx, r.ID, tags)
	}
	return r, err
}

func (n networks) remove(ctx context.Context, r fi.Resource[network]) error {
	_, err := awscall.Do(ctx, n.client.DeleteVpc, &ec2.DeleteVpcInput{VpcId: &r.ID})
	return err
}

func (n networks) setTags(ctx context.Context, id string, tags map[string]string) error {
	_, err := awscall.Do(ctx, n.client.CreateTags, &ec2.CreateTagsInput{Resources: []string{id}, Tags: toTags(tags)})
	return err
}

func (n networks) removeTags(ctx context.Context, id string, keys []string) error {
	in := &ec2.DeleteTagsInput{Resources: []string{id}}
	for _, key := range keys {
		in.Tags = append(in.Tags, types.Tag{Key: &key})
	}
	_, err := awscall.Do(ctx, n.client.DeleteTags, in)
	return err
}

func (n networks) observe(ctx context.Context) (string, error) {
	out, err := n.client.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{})
	if err != nil {
		return "", err
	}
	var lines []string
	for _, vpc := range out.Vpcs {
		lines = append(lines, "vpc "+*vpc.CidrBlock)
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n"), nil
}

func networkSuite(f flaw) Suite {
	return Suite{New: func(t testing.TB, mock *cloudmock.Cloud, opts fi.Options) Fixture {
		n := networks{f, ec2.NewFromConfig(mock.Config())}
		kind, err := fi.Define(fi.Definition[network]{
			Fields: func(r *fi.Rules[network], t *network) { r.Replace(&t.CIDR) },
			Prepare: func(t *network, p *fi.Problems) {
				if t.CIDR == "" {
					p.Add("CIDR", "is empty", "set it")
				}
			},
			List: n.list, Create: n.create, Delete: n.remove,
			Tags: fi.Tagger{Set: n.setTags, Remove: n.removeTags},
		})
		if err != nil {
			t.Fatal(err)
		}
		return Fixture{
			Stack:    fi.NewStack("test", opts, kind),
			Task:     &network{Name: "main", CIDR: "10.0.0.0/16"},
			Variants: []fi.Task{&network{Name: "main", CIDR: "10.1.0.0/16"}},
			Observe:  n.observe,
		}
	}}
}

package tasks

import (
	"context"
	"errors"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/trueup/trueup/awsinterfaces"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks/awscall"
)

// ec2Client defines the task types that live in EC2. This file holds what they share.
type ec2Client struct{ api awsinterfaces.EC2 }

const (
	ec2PageSize     = 1000
	maxFilterValues = 200
	maxTags         = 50
)

func filter(name string, values ...string) ec2types.Filter {
	return ec2types.Filter{Name: aws.String(name), Values: values}
}

// ec2List answers a query. IDs go in a filter, since naming one that is absent would fail the call.
func ec2List[Item, T any](q fi.Query, idFilter string, convert func(Item) fi.Resource[T],
	page func(filters []ec2types.Filter, token *string) ([]Item, *string, error),
) ([]fi.Resource[T], error) {
	var filters []ec2types.Filter
	for ids := range slices.Chunk(q.IDs, maxFilterValues) {
		filters = append(filters, filter(idFilter, ids...))
	}
	if len(filters) == 0 {
		filters = append(filters, filter("tag:"+q.TagKey, q.TagValue))
	}
	var found []fi.Resource[T]
	for _, f := range filters {
		items, err := allPages(func(token *string) ([]Item, *string, error) { return page([]ec2types.Filter{f}, token) })
		if err != nil {
			return nil, err
		}
		found = append(found, mapped(items, convert)...)
	}
	return found, nil
}

func (c ec2Client) tagger() fi.Tagger {
	return fi.Tagger{
		Limit: maxTags,
		Check: checkTagLengths,
		Set: func(ctx context.Context, id string, tags map[string]string) error {
			_, err := awscall.Do(ctx, c.api.CreateTags, &ec2.CreateTagsInput{Resources: []string{id}, Tags: toEC2Tags(tags)})
			return err
		},
		Remove: func(ctx context.Context, id string, keys []string) error {
			tags := mapped(keys, func(key string) ec2types.Tag { return ec2types.Tag{Key: &key} })
			_, err := awscall.Do(ctx, c.api.DeleteTags, &ec2.DeleteTagsInput{Resources: []string{id}, Tags: tags})
			return err
		},
	}
}

func checkTagLengths(key, value string) error {
	switch {
	case !utf8.ValidString(key + value):
		return errors.New("it is not valid UTF-8")
	case utf8.RuneCountInString(key) > 128:
		return errors.New("the key is longer than 128 characters")
	case utf8.RuneCountInString(value) > 256:
		return errors.New("the value is longer than 256 characters")
	}
	return nil
}

func toEC2Tags(tags map[string]string) []ec2types.Tag {
	return mapped(slices.Sorted(maps.Keys(tags)), func(key string) ec2types.Tag {
		return ec2types.Tag{Key: &key, Value: aws.String(tags[key])}
	})
}

func fromEC2Tags(tags []ec2types.Tag) map[string]string {
	return keyed(tags, func(t ec2types.Tag) (key, value *string) { return t.Key, t.Value })
}

func tagSpec(typ ec2types.ResourceType, tags map[string]string) []ec2types.TagSpecification {
	return []ec2types.TagSpecification{{ResourceType: typ, Tags: toEC2Tags(tags)}}
}

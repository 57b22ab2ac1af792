package mockec2

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/trueup/trueup/cloudmock/internal/core"
	"github.com/trueup/trueup/cloudmock/internal/store"
)

// naming is how EC2 speaks of one type of resource.
type naming struct {
	resourceType types.ResourceType
	prefix       string // of its IDs, without the hyphen
	idFilter     string // the filter on its own ID
	notFoundCode string
	notFoundText string // takes the ID
	malformed    string // the code for an ID of the wrong shape
}

// kind is a type of resource, stored as T.
type kind[T any] struct {
	naming
	table *store.Table[T]
	id    func(T) string
	// filters are those of its Describe call, other than on tags and on its ID.
	filters map[string]func(Service, T) []string
	// indexes answer the filters of the same name without a scan.
	indexes map[string]*store.Index[T]
	// maxResults is the largest page.
	maxResults int32
}

// namings has every declared kind, by prefix.
var namings = map[string]naming{}

// declare makes a kind known to the calls that take any resource, such as CreateTags.
func declare[T any](k *kind[T]) *kind[T] {
	namings[k.prefix] = k.naming
	if k.filters == nil {
		k.filters = map[string]func(Service, T) []string{}
	}
	k.indexes = map[string]*store.Index[T]{}
	return k
}

// resource is what every kind has in common.
type resource struct {
	id           string
	resourceType types.ResourceType
	tags         []types.Tag
}

var (
	resources       = store.NewTable[resource]()
	resourcesByType = store.NewIndex(resources, func(r resource) []string { return []string{string(r.resourceType)} })
	resourcesByTag  = store.NewIndex(resources, func(r resource) []string {
		return core.Map(r.tags, func(t types.Tag) string { return tagIndexKey(r.resourceType, *t.Key, *t.Value) })
	})
)

func tagIndexKey(resourceType types.ResourceType, key, value string) string {
	return string(resourceType) + "\x00" + key + "\x00" + value
}

// newID returns an ID in EC2's long format.
func (s Service) newID(prefix string) string { return prefix + "-0" + s.NewID(prefix, 16) }

func (n naming) notFound(id string) error { return core.Errorf(n.notFoundCode, n.notFoundText, id) }

// create stores a new resource with the tags that its create call gave.
func (k *kind[T]) create(s Service, value T, specifications []types.TagSpecification) error {
	tags, err := tagsOnCreate(k.resourceType, specifications)
	if err != nil {
		return err
	}
	k.sweep(s)
	resources.Put(s.DB, k.id(value), resource{id: k.id(value), resourceType: k.resourceType, tags: tags})
	k.update(s, value)
	return nil
}

// get returns a resource, or EC2's refusal of the ID.
// Source: cases vpc-describe-unknown-id and vpc-describe-malformed-id.
func (k *kind[T]) get(s Service, id string) (T, error) {
	value, ok := k.lookup(s, id)
	switch {
	case ok:
		return value, nil
	case id == "":
		return value, missing(k.prefix + "Id")
	case !strings.HasPrefix(id, k.prefix+"-"):
		return value, core.Errorf(k.malformed, "Invalid id: %q (expecting \"%s-...\")", id, k.prefix)
	}
	return value, k.notFound(id)
}

func (k *kind[T]) update(s Service, value T) { k.table.Put(s.DB, k.id(value), value) }

func (k *kind[T]) delete(s Service, id string) {
	k.table.Delete(s.DB, id)
	resources.Delete(s.DB, id)
	retirements.Delete(s.DB, id)
	deletedIDs.Put(s.DB, id, struct{}{})
}

// tagsOf returns a resource's tags, nil if it has none.
func (s Service) tagsOf(id string) []types.Tag {
	if r, _ := resources.Get(s.DB, id); len(r.tags) > 0 {
		return r.tags
	}
	return nil
}

package fi

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/trueup/trueup/internal/values"
)

// schema is the checked form of a task type's rules.
type schema struct {
	all      []*field // the exported fields
	compared []*field // those that the cloud holds
	standard map[string]*field

	updaters, cleanups []*updater
	details            []*detail

	parent, cloudName, tags *field
	nameParts               func(Task) []string
}

type phase int

const (
	phaseMain phase = iota
	phaseLink       // deferred fields
)

type field struct {
	name    string
	index   int
	typ     reflect.Type
	rule    Rule
	reason  string
	phase   phase
	printer values.Printer

	same, replaceIf func(actual, desired Task) bool
	parts           []part
	detail          *detail
	collection      *collection
}

func (f *field) of(t Task) reflect.Value { return reflect.ValueOf(t).Elem().Field(f.index) }

type part struct {
	name string
	keep func(actual, desired Task)
}

type updater struct {
	fields []*field
	run    func(ctx context.Context, o *object, desired Task) (replied bool, err error)
}

type detail struct {
	fields []*field
	read   func(context.Context, *object) error
}

var standardFields = map[string]reflect.Type{
	"Name":         reflect.TypeFor[string](),
	"Lifecycle":    reflect.TypeFor[Lifecycle](),
	"ID":           reflect.TypeFor[string](),
	"Shared":       reflect.TypeFor[bool](),
	"Adopt":        reflect.TypeFor[bool](),
	"IgnoreFields": reflect.TypeFor[[]string](),
	"Tags":         reflect.TypeFor[map[string]string](),
	"TagPolicy":    reflect.TypeFor[Policy](),
}

// standardValue returns a standard field of t, or the zero value if its type has no such field.
func standardValue[V any](s *schema, t Task, name string) (value V) {
	if f := s.standard[name]; f != nil {
		value = f.of(t).Interface().(V)
	}
	return value
}

func (s *schema) setID(t Task, id string) {
	if f := s.standard["ID"]; f != nil {
		f.of(t).SetString(id)
	}
}

type schemaBuilder struct {
	*schema
	sample reflect.Value
	errs   []error
}

func newSchema[T any](def Definition[T]) (*schema, error) {
	sample := new(T)
	b := &schemaBuilder{schema: &schema{standard: map[string]*field{}}, sample: reflect.ValueOf(sample).Elem()}
	if b.sample.Kind() != reflect.Struct {
		return nil, errors.New("a task must be a struct")
	}
	b.scan()
	b.require(def.Fields != nil && def.List != nil && def.Create != nil && def.Delete != nil,
		"Fields, List, Create and Delete are required")
	b.require(def.Tags.Set != nil && def.Tags.Remove != nil, "Tags.Set and Tags.Remove are required: tags record ownership")
	if def.Fields != nil {
		def.Fields(&Rules[T]{b}, sample)
	}
	for _, f := range b.all {
		b.check(f)
		b.require(f.phase == phaseMain || def.Unlink != nil, "field %s is deferred, so Unlink is required", f.name)
		if f.rule != RuleSetting {
			b.compared = append(b.compared, f)
		}
	}
	for _, u := range b.updaters {
		b.require(len(u.fields) > 0, "an updater has no fields")
		b.require(!slices.ContainsFunc(u.fields, func(f *field) bool { return f.phase != u.fields[0].phase }),
			"the fields of one updater must be deferred together")
	}
	return b.schema, errors.Join(b.errs...)
}

// scan finds the exported fields and gives the standard ones their rules.
func (b *schemaBuilder) scan() {
	for i := range b.sample.NumField() {
		sf := b.sample.Type().Field(i)
		if !sf.IsExported() {
			continue
		}
		f := &field{name: sf.Name, index: i, typ: sf.Type}
		b.all = append(b.all, f)
		if want, ok := standardFields[f.name]; ok && b.require(want == f.typ, "field %s must be of type %v", f.name, want) {
			f.rule = RuleSetting
			b.standard[f.name] = f
		}
	}
	b.require(b.standard["Name"] != nil, "a task needs a field Name string")
	if b.tags = b.standard["Tags"]; b.tags != nil {
		b.tags.rule = RuleUpdate
		b.tags.collection = &collection{policy: b.standard["TagPolicy"], ledger: tagPrefix + "tags"}
	}
}

func (b *schemaBuilder) check(f *field) {
	if !b.require(f.rule != "", "field %s has no rule: give it to Update, Replace or Refuse", f.name) {
		return
	}
	if err := values.Check(f.typ); err != nil {
		b.errs = append(b.errs, fmt.Errorf("field %s: %w", f.name, err))
	}
	needsUpdate := f.detail != nil || f.collection != nil || f.replaceIf != nil || f.phase != phaseMain
	b.require(!needsUpdate || f.rule == RuleUpdate, "field %s has a rule that only goes with Update", f.name)
	b.require(f.replaceIf == nil || f.detail == nil && f.collection == nil && f.phase == phaseMain,
		"field %s can force a replacement, so List must report it and it cannot be deferred or a collection", f.name)
	b.require(f != b.parent || values.IsRef(f.typ), "field %s is the parent, so it must point to a task", f.name)
}

func (b *schemaBuilder) require(ok bool, format string, args ...any) bool {
	if !ok {
		b.errs = append(b.errs, fmt.Errorf(format, args...))
	}
	return ok
}

// refine returns the field at the address, or a throwaway one after recording the mistake.
func (b *schemaBuilder) refine(address any) *field {
	if v := reflect.ValueOf(address); v.Kind() == reflect.Pointer {
		for _, f := range b.all {
			if own := b.sample.Field(f.index).Addr(); own.Pointer() == v.Pointer() && own.Type() == v.Type() {
				return f
			}
		}
	}
	b.require(false, "a rule names a %T that is not the address of an exported field of the task", address)
	return &field{}
}

func (b *schemaBuilder) rule(rule Rule, addresses ...any) []*field {
	fields := make([]*field, len(addresses))
	for i, address := range addresses {
		f := b.refine(address)
		b.require(f.rule == "", "field %s has two rules", f.name)
		f.rule, fields[i] = rule, f
	}
	return fields
}

func (b *schemaBuilder) collection(address any, policy *Policy) *collection {
	f := b.refine(address)
	f.collection = &collection{ledger: tagPrefix + strings.ToLower(f.name)}
	if policy != nil {
		f.collection.policy = b.rule(RuleSetting, policy)[0]
	}
	b.require(!slices.Contains([]string{tagStack, tagTask, tagDrain}, f.collection.ledger),
		"a collection cannot be called %s", f.name)
	return f.collection
}

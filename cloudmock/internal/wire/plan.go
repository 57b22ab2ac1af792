package wire

import (
	"reflect"
	"strings"
	"sync"

	"github.com/aws/smithy-go"
)

// plan tells which field of an SDK struct each parameter name fills.
type plan map[string]member

type member struct {
	field  int
	schema *smithy.Schema
}

var plans sync.Map // reflect.Type to plan

// planFor returns the plan of a struct. An input struct may come without its schema.
func (p *Protocol) planFor(t reflect.Type, schema *smithy.Schema) plan {
	if cached, ok := plans.Load(t); ok {
		return cached.(plan)
	}
	if schema == nil {
		schema = schemaOf(t)
	}
	members := plan{}
	if schema != nil {
		for name, m := range schema.Members() {
			// The SDK capitalises a member's name, and adds "_" to a reserved one.
			field, ok := t.FieldByNameFunc(func(field string) bool {
				return strings.EqualFold(strings.TrimSuffix(field, "_"), name)
			})
			if ok {
				members[p.parameterName(m)] = member{field: field.Index[0], schema: m}
			}
		}
	}
	plans.Store(t, members)
	return members
}

// schemaOf learns an input's schema by having it serialize itself. An operation
// that takes nothing has none.
func schemaOf(input reflect.Type) *smithy.Schema {
	var e encoder
	reflect.New(input).Interface().(smithy.Serializable).Serialize(&e)
	return e.root
}

package core

import (
	"fmt"
	"reflect"
	"strings"
)

// members lists the modelled members of a struct, by field index. An entry
// with no members of its own is modelled in full.
type members map[int]members

// newMembers panics on a name that the SDK does not have, which shows as soon as
// any test of the mock starts.
func newMembers(input reflect.Type, paths []string) members {
	root := members{}
	for _, path := range paths {
		node, t := root, input
		for name := range strings.SplitSeq(path, ".") {
			for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
				t = t.Elem()
			}
			field, ok := t.FieldByName(name)
			if !ok {
				panic(fmt.Sprintf("cloudmock: %s has no member %s", input, path))
			}
			if node[field.Index[0]] == nil {
				node[field.Index[0]] = members{}
			}
			node, t = node[field.Index[0]], field.Type
		}
	}
	return root
}

// firstUnlisted returns the path of a member that is set in v but not modelled, or "".
func (m members) firstUnlisted(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Pointer:
		return m.firstUnlisted(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			if path := m.firstUnlisted(v.Index(i)); path != "" {
				return path
			}
		}
	case reflect.Struct:
		return m.firstUnlistedField(v)
	}
	return ""
}

func (m members) firstUnlistedField(v reflect.Value) string {
	for i := range v.NumField() {
		nested, listed := m[i]
		if v.Field(i).IsZero() || listed && len(nested) == 0 {
			continue
		}
		if !listed {
			return v.Type().Field(i).Name
		}
		if path := nested.firstUnlisted(v.Field(i)); path != "" {
			return v.Type().Field(i).Name + "." + path
		}
	}
	return ""
}

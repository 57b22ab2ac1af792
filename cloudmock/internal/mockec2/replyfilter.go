package mockec2

import (
	"fmt"
	"reflect"
	"strings"
)

// filterOnReply declares filters that look at members of a resource's reply. Paths
// maps a filter to its members: dotted names, which go through pointers and lists,
// with spaces between several. It panics on a member that the SDK does not have.
func filterOnReply[T, R any](k *kind[T], reply func(Service, T) R, paths map[string]string) {
	for name, members := range paths {
		var routes [][]int
		for path := range strings.FieldsSeq(members) {
			routes = append(routes, memberRoute(reflect.TypeFor[R](), path))
		}
		k.filters[name] = func(s Service, v T) (values []string) {
			root := reflect.ValueOf(reply(s, v))
			for _, route := range routes {
				values = appendMembers(values, root, route)
			}
			return values
		}
	}
}

func memberRoute(t reflect.Type, path string) (route []int) {
	for name := range strings.SplitSeq(path, ".") {
		for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
			t = t.Elem()
		}
		field, ok := t.FieldByName(name)
		if !ok {
			panic(fmt.Sprintf("cloudmock: %s has no member %s", t, name))
		}
		route, t = append(route, field.Index[0]), field.Type
	}
	return route
}

func appendMembers(values []string, v reflect.Value, route []int) []string {
	switch {
	case !v.IsValid():
		return values
	case v.Kind() == reflect.Pointer:
		return appendMembers(values, v.Elem(), route)
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			values = appendMembers(values, v.Index(i), route)
		}
		return values
	case len(route) > 0:
		return appendMembers(values, v.Field(route[0]), route[1:])
	}
	return append(values, fmt.Sprint(v.Interface()))
}

package cases

import (
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
)

// variables are the values of ${name}.
type variables map[string]string

var reference = regexp.MustCompile(`\$\{\w+\}`)

func (vars variables) substitute(s string) (_ string, err error) {
	s = reference.ReplaceAllStringFunc(s, func(ref string) string {
		value, ok := vars[ref[2:len(ref)-1]]
		if !ok {
			err = fmt.Errorf("no step has saved %s", ref)
		}
		return value
	})
	return s, err
}

// expand turns YAML into plain data, with variables and repeats filled in.
func (vars variables) expand(value any) (_ any, err error) {
	switch value := value.(type) {
	case int:
		return float64(value), nil
	case string:
		return vars.substitute(value)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			if list[i], err = vars.expand(item); err != nil {
				return nil, err
			}
		}
		return list, nil
	case map[string]any:
		return vars.expandMap(value)
	}
	return value, nil
}

func (vars variables) expandMap(value map[string]any) (any, error) {
	if n, ok := value["repeat"].(int); ok && n >= 0 {
		return vars.repeat(n, value)
	}
	expanded := make(map[string]any, len(value))
	for key, item := range value {
		key, err := vars.substitute(key)
		if err != nil {
			return nil, err
		}
		if expanded[key], err = vars.expand(item); err != nil {
			return nil, err
		}
	}
	return expanded, nil
}

func (vars variables) repeat(n int, what map[string]any) (_ any, err error) {
	if s, ok := what["text"].(string); ok {
		return strings.Repeat(s, n), nil
	}
	list, inner := make([]any, n), maps.Clone(vars)
	for i := range list {
		inner["i"] = strconv.Itoa(i)
		if list[i], err = inner.expand(what["item"]); err != nil {
			return nil, err
		}
	}
	return list, nil
}

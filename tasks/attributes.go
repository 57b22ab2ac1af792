package tasks

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trueup/trueup/fi"
)

// attributeTable is what we know of the attributes of one type of resource. Other keys go to AWS unchecked.
type attributeTable[T any] map[string]attribute[T]

type attribute[T any] struct {
	// initial returns the default, and false if t has no such attribute.
	initial func(t *T) (string, bool)
	values  valueRule
}

// valueRule returns a value as AWS reports it or, if it is wrong, the fix.
type valueRule func(text string) (clean, fix string)

// on gives the resources that pass the test an attribute with one default.
func on[T any](test func(*T) bool, value string) func(*T) (string, bool) {
	return func(t *T) (string, bool) { return value, test(t) }
}

func words(allowed ...string) valueRule {
	return func(text string) (string, string) {
		if i := slices.IndexFunc(allowed, func(word string) bool { return strings.EqualFold(word, text) }); i >= 0 {
			return allowed[i], ""
		}
		return text, "use " + oneOf(allowed)
	}
}

var boolean = words("true", "false")

func number(least, most int, others ...string) valueRule {
	return func(text string) (string, string) {
		if n, err := strconv.Atoi(text); err == nil && n >= least && n <= most {
			return strconv.Itoa(n), ""
		}
		if word, fix := words(others...)(text); fix == "" {
			return word, ""
		}
		return text, "use " + oneOf(append([]string{fmt.Sprintf("a whole number from %d to %d", least, most)}, others...))
	}
}

func freeText(text string) (string, string) { return text, "" }

var attributeKey = regexp.MustCompile(`^[a-zA-Z0-9._-]{1,256}$`)

// clean returns the attributes in AWS's spelling. If known is set, it also checks that t has them.
func (table attributeTable[T]) clean(p *fi.Problems, t *T, attributes map[string]string, known bool) map[string]string {
	if len(attributes) == 0 {
		return nil
	}
	out := make(map[string]string, len(attributes))
	for _, given := range slices.Sorted(maps.Keys(attributes)) {
		key, value, fix := strings.TrimSpace(given), strings.TrimSpace(attributes[given]), ""
		if a, ok := table[strings.ToLower(key)]; ok {
			key = strings.ToLower(key)
			if value, fix = a.values(value); fix != "" {
				p.Add("Attributes", fmt.Sprintf("%.60q is not a value for %s", value, key), fix)
			} else if _, applies := a.initial(t); known && !applies {
				p.Add("Attributes", key+" does not apply to a resource of this type and protocol", "remove it")
			}
		} else if !attributeKey.MatchString(key) {
			p.Add("Attributes", fmt.Sprintf("%.60q is not a key", key), "use letters, digits, dots and underscores")
		}
		if other, twice := out[key]; twice && other != value {
			p.Add("Attributes", key+" is given twice, in two spellings", "keep one of them")
		}
		out[key] = value
	}
	return out
}

func (table attributeTable[T]) defaults(t *T) map[string]string {
	defaults := map[string]string{}
	for key, a := range table {
		if value, ok := a.initial(t); ok {
			defaults[key] = value
		}
	}
	return defaults
}

// toSend returns, sorted, the keys whose desired value the resource does not have. It leaves out those
// that the same run has taken away, such as by a change of protocol.
func (table attributeTable[T]) toSend(t *T, actual, desired map[string]string) []string {
	var keys []string
	for key, want := range desired {
		if a, known := table[key]; known {
			if _, applies := a.initial(t); !applies {
				continue
			}
		}
		if have, ok := actual[key]; !ok || have != want {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

package mockelbv2

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// constraints collects breaches of the API model's own limits. AWS checks these
// before anything else, and reports all of them in one error. An absent member
// breaches none.
// Source: suite, modify_target_group_attributes_out_of_range_threshold_rejected.
type constraints []string

func (c *constraints) fail(member string, value any, must string, args ...any) {
	*c = append(*c, fmt.Sprintf("Value '%v' at '%s' failed to satisfy constraint: Member must %s",
		value, member, fmt.Sprintf(must, args...)))
}

func (c *constraints) between(member string, value *int32, least, most int32) {
	switch {
	case value == nil:
	case *value < least:
		c.fail(member, *value, "have value greater than or equal to %d", least)
	case *value > most:
		c.fail(member, *value, "have value less than or equal to %d", most)
	}
}

func (c *constraints) length(member string, value *string, least, most int) {
	if value == nil {
		return
	}
	switch n := utf8.RuneCountInString(*value); {
	case n < least:
		c.fail(member, *value, "have length greater than or equal to %d", least)
	case n > most:
		c.fail(member, *value, "have length less than or equal to %d", most)
	}
}

func (c *constraints) pattern(member string, value *string, pattern *regexp.Regexp) {
	if value != nil && !pattern.MatchString(*value) {
		c.fail(member, *value, "satisfy regular expression pattern: %s", pattern)
	}
}

// enum is an enumeration of the SDK.
type enum[E any] interface {
	~string
	Values() []E
}

// checkEnum is case-sensitive, as AWS is.
func checkEnum[E enum[E]](c *constraints, member string, value E) {
	if value != "" && !slices.Contains(value.Values(), value) {
		c.fail(member, value, "satisfy enum value set: [%s]", join(value.Values()))
	}
}

func (c constraints) err() error {
	switch len(c) {
	case 0:
		return nil
	case 1:
		return invalid("1 validation error detected: %s", c[0])
	}
	return invalid("%d validation errors detected: %s", len(c), strings.Join(c, "; "))
}

func join[S ~string](values []S) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return strings.Join(texts, ", ")
}

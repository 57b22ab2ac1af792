package tasks

import (
	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/internal/values"
)

func mapped[From, To any](items []From, convert func(From) To) []To {
	if len(items) == 0 {
		return nil
	}
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}

// keyed turns one of the SDK's lists of keys and values into a map.
func keyed[Pair any](pairs []Pair, split func(Pair) (key, value *string)) map[string]string {
	m := make(map[string]string, len(pairs))
	for _, pair := range pairs {
		key, value := split(pair)
		m[aws.ToString(key)] = aws.ToString(value)
	}
	return m
}

// optional returns nil for the zero value, which leaves a member out of a call.
func optional[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

// changed returns the desired value if it differs from the actual one, and otherwise nil.
func changed[T comparable](actual, desired T) *T {
	if actual == desired {
		return nil
	}
	return optional(desired)
}

// idOf returns the ID of the task that a reference points to, or "" if it is nil.
func idOf(ref fi.Task) string { return values.ID(ref) }

// without returns the items that are not among the others.
func without[T comparable](items, others []T) []T {
	skip := make(map[T]bool, len(others))
	for _, other := range others {
		skip[other] = true
	}
	var out []T
	for _, item := range items {
		if !skip[item] {
			out = append(out, item)
		}
	}
	return out
}

package targethealth

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
)

// Client reads the health of targets. The SDK's ELBv2 client satisfies it, and so does the ELBV2 of an
// awsinterfaces.Cloud. It must be safe for concurrent use, and return when its context ends.
type Client interface {
	DescribeTargetHealth(context.Context, *elbv2.DescribeTargetHealthInput, ...func(*elbv2.Options)) (*elbv2.DescribeTargetHealthOutput, error)
}

// Options say what is OK, and how patient to be. The zero value asks that every member is healthy.
type Options struct {
	// Expect is how many members the group should have. Fewer is not OK, except with Majority,
	// where the missing ones count as down.
	Expect int
	// AtLeast makes this many healthy members enough.
	AtLeast int
	// Majority makes over half enough: of Expect, or of the members if there are more of them.
	// It cannot be combined with AtLeast.
	Majority bool
	// Also lists the ARNs of more groups. Each must meet these options too, and costs a call of its own.
	Also []string

	// Interval is how often AWS is asked: how long a [Gate] reuses an answer (default 1 s), and how long
	// [Wait] pauses (default 5 s).
	Interval time.Duration
	// ReadTimeout bounds one reading of all the groups. The default is 2 s for a [Gate], and otherwise 30 s.
	ReadTimeout time.Duration
	// Timeout bounds [Wait]. The default is 10 minutes, since a network load balancer can take five
	// to register a target.
	Timeout time.Duration
}

// A query is a question whose input has been checked.
type query struct {
	client Client
	arns   []string
	opts   Options
}

func newQuery(client Client, first string, opts Options) (query, error) {
	q := query{client: client, opts: opts}
	problems := opts.problems()
	if v := reflect.ValueOf(client); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		problems = append(problems, "the client is nil: pass an ELBv2 client")
	}
	seen := map[string]bool{}
	for _, text := range slices.Concat([]string{first}, opts.Also) {
		text = strings.TrimSpace(text)
		if parsed, err := arn.Parse(text); err != nil || !strings.HasPrefix(parsed.Resource, "targetgroup/") {
			problems = append(problems, fmt.Sprintf("%.200q is not the ARN of a target group: pass one such as result.ID(group) gives", text))
		}
		if !seen[text] {
			seen[text] = true
			q.arns = append(q.arns, text)
		}
	}
	if len(problems) > 0 {
		return query{}, errors.New("targethealth: " + strings.Join(problems, "; "))
	}
	return q, nil
}

func (o Options) problems() (problems []string) {
	for _, field := range []struct {
		name     string
		negative bool
	}{
		{"Expect", o.Expect < 0}, {"AtLeast", o.AtLeast < 0},
		{"Interval", o.Interval < 0}, {"ReadTimeout", o.ReadTimeout < 0}, {"Timeout", o.Timeout < 0},
	} {
		if field.negative {
			problems = append(problems, "Options."+field.name+" is negative: make it positive or leave it unset")
		}
	}
	if o.AtLeast > 0 && o.Majority {
		problems = append(problems, "Options.AtLeast and Options.Majority are both set: keep one")
	}
	if o.Expect > 0 && o.AtLeast > o.Expect {
		problems = append(problems, fmt.Sprintf("Options.AtLeast is %d, above Options.Expect: make it %d or less", o.AtLeast, o.Expect))
	}
	return problems
}

// needed returns how many must be healthy in a group with this many members. It is never zero.
func (o Options) needed(members int) int {
	size := max(members, o.Expect, 1)
	switch {
	case o.Majority:
		return size/2 + 1
	case o.AtLeast > 0:
		return o.AtLeast
	}
	return size
}

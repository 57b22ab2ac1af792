package targethealth

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// A Report is one reading of the groups. Its JSON is the body of a [Gate]'s reply.
type Report struct {
	// OK is true if every group is.
	OK bool `json:"ok"`
	// Why says what is wrong, unless OK.
	Why string `json:"why,omitempty"`
	// Time is when the reading began.
	Time time.Time `json:"time,omitzero"`
	// Groups are in the order in which they were named.
	Groups []Group `json:"groups,omitempty"`
}

// A Group is the health of one target group.
type Group struct {
	ARN string `json:"arn"`
	// OK is true if the group was read and meets the options.
	OK bool `json:"ok"`
	// Why says what is wrong, unless OK.
	Why string `json:"why,omitempty"`
	// Members counts the targets that are not leaving.
	Members int `json:"members"`
	// Healthy counts the healthy members.
	Healthy int `json:"healthy"`
	// Needed is how many have to be healthy.
	Needed int `json:"needed"`
	// Targets are all that AWS lists, draining ones too, ordered by ID and port.
	Targets []Target `json:"targets"`

	err error // why it could not be read
}

// A Target is what AWS says about one target.
type Target struct {
	// ID is an address, an instance ID or an ARN.
	ID string `json:"id"`
	// Port is zero for a Lambda function.
	Port  int32                       `json:"port,omitempty"`
	State types.TargetHealthStateEnum `json:"state"`
	// Reason and Description are empty for a healthy target.
	Reason      types.TargetHealthReasonEnum `json:"reason,omitempty"`
	Description string                       `json:"description,omitempty"`
}

func newTarget(d types.TargetHealthDescription) (t Target) {
	if d.Target != nil {
		t.ID, t.Port = aws.ToString(d.Target.Id), aws.ToInt32(d.Target.Port)
	}
	if h := d.TargetHealth; h != nil {
		t.State, t.Reason, t.Description = h.State, h.Reason, aws.ToString(h.Description)
	}
	return t
}

// member is false for a target that has been deregistered. One that is unhealthy.draining for another
// reason still counts: it has failed its checks, and leaving it out would hide that.
func (t Target) member() bool {
	return t.State != types.TargetHealthStateEnumDraining &&
		t.Reason != types.TargetHealthReasonEnumDeregistrationInProgress &&
		t.Reason != types.TargetHealthReasonEnumNotRegistered
}

func (t Target) describe() string {
	text := t.ID
	if t.Port != 0 {
		text = net.JoinHostPort(t.ID, strconv.Itoa(int(t.Port)))
	}
	text += " is " + cmp.Or(string(t.State), "in no known state")
	if t.Reason != "" {
		text += " (" + string(t.Reason) + ")"
	}
	return text
}

// judge holds a group's targets against the options.
func judge(arn string, listed []types.TargetHealthDescription, opts Options) Group {
	g := Group{ARN: arn, Targets: make([]Target, len(listed))}
	for i, d := range listed {
		g.Targets[i] = newTarget(d)
	}
	slices.SortFunc(g.Targets, func(a, b Target) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Port, b.Port)) })
	var down []Target
	for _, t := range g.Targets {
		switch {
		case !t.member():
		case t.State == types.TargetHealthStateEnumHealthy:
			g.Healthy++
		default:
			down = append(down, t)
		}
	}
	g.Members = g.Healthy + len(down)
	g.Needed = opts.needed(g.Members)
	switch {
	case g.Members == 0:
		g.Why = "the group is empty: it has no registered targets"
	case g.Members < opts.Expect && !opts.Majority:
		g.Why = fmt.Sprintf("only %d of %d expected targets are registered%s", g.Members, opts.Expect, name(down))
	case g.Healthy < g.Needed:
		g.Why = fmt.Sprintf("%d healthy, %d needed%s", g.Healthy, g.Needed, name(down))
	default:
		g.OK = true
	}
	return g
}

// name describes the first few targets, as the end of a sentence.
func name(targets []Target) string {
	const most = 5
	var text strings.Builder
	separator := ": "
	for _, t := range targets[:min(most, len(targets))] {
		text.WriteString(separator + t.describe())
		separator = ", "
	}
	if len(targets) > most {
		fmt.Fprintf(&text, ", and %d more", len(targets)-most)
	}
	return text.String()
}

func newReport(start time.Time, groups []Group) Report {
	var reasons []string
	for _, g := range groups {
		switch {
		case g.OK:
		case len(groups) == 1:
			reasons = append(reasons, g.Why)
		default:
			reasons = append(reasons, g.ARN+": "+g.Why)
		}
	}
	return Report{OK: len(reasons) == 0, Why: strings.Join(reasons, "; "), Time: start, Groups: groups}
}

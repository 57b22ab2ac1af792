package rollout

import (
	"fmt"
	"strings"
	"time"
)

// An InputError reports a bad argument, or an answer of [Cluster.List] that a roll cannot work with.
type InputError struct {
	// Field is the argument or field at fault, such as "Options.Quorum".
	Field string
	// Problem says what is wrong with it, and Fix what to do.
	Problem, Fix string
}

func (e *InputError) Error() string {
	return fmt.Sprintf("rollout: %s %s: %s", e.Field, e.Problem, e.Fix)
}

// A StuckError names an up-to-date member that did not become healthy and stay so.
type StuckError struct {
	// Member is the stuck member, or the first of several.
	Member Member
	// Reason is its last target health, or what Ready said of it.
	Reason string
	// After is how long the roll waited.
	After time.Duration
}

func (e *StuckError) Error() string {
	return fmt.Sprintf("rollout: member %s is stuck after %v: %s; repair or remove it, and run again", e.Member, e.After, e.Reason)
}

// A QuorumError reports that too few members are healthy for any to be stopped.
type QuorumError struct {
	// Healthy members were found, and Quorum are needed.
	Healthy, Quorum int
	// Unhealthy has the members that did not count.
	Unhealthy []Member

	reasons []string
}

func (e *QuorumError) Error() string {
	return fmt.Sprintf("rollout: quorum needs %d healthy members and has %d (%s); repair them, or set Options.RestartWithoutQuorum",
		e.Quorum, e.Healthy, strings.Join(e.reasons, "; "))
}

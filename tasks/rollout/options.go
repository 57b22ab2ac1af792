package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// Options tune a roll. The zero value replaces one member at a time and keeps a majority.
type Options struct {
	// Quorum is the number of members that must stay healthy. The default is a majority of the size.
	Quorum int
	// Batch is the most members that one step replaces. The default is 1.
	Batch int
	// Surge starts each batch before the members that it replaces are stopped.
	Surge bool
	// RestartWithoutQuorum lets a run that finds quorum lost, and still lost after Settle, replace
	// all outdated members at once. A run that has seen quorum never does so.
	RestartWithoutQuorum bool
	// Settle is how long a member must stay healthy and ready before it counts. Keep it above the
	// time by which AWS's reads may lag. The default is 30 seconds.
	Settle time.Duration
	// Timeout bounds each wait and each call. It must cover the time to join plus Settle, and
	// also the group's deregistration delay. The default is 15 minutes.
	Timeout time.Duration
	// Interval is the pause between two looks at the cluster. The default is 5 seconds, or a third
	// of Settle if that is shorter.
	Interval time.Duration
}

func (o Options) withDefaults(size int) Options {
	o.Quorum = cmp.Or(o.Quorum, max(size, 0)/2+1)
	o.Batch = cmp.Or(o.Batch, 1)
	o.Settle = cmp.Or(o.Settle, 30*time.Second)
	o.Timeout = cmp.Or(o.Timeout, 15*time.Minute)
	o.Interval = cmp.Or(o.Interval, min(5*time.Second, max(o.Settle/3, time.Millisecond)))
	return o
}

// checkInput reports all that is wrong with the arguments of Run. The options have their defaults.
func checkInput(g group, c Cluster, o Options) error {
	var errs []error
	refuse := func(bad bool, field, problem, fix string) {
		if bad {
			errs = append(errs, &InputError{field, problem, fix})
		}
	}
	is := func(value any) string { return fmt.Sprint("is ", value) }
	const positive = "give a positive value, or 0 for the default"

	refuse(g.client == nil, "client", "is nil", "pass an ELBv2 client")
	refuse(g.arn == "", "groupARN", "is empty", "pass the ARN of the target group")
	refuse(c.Size < 1, "Cluster.Size", is(c.Size), "give the number of members that the cluster is meant to have")
	refuse(c.List == nil, "Cluster.List", "is nil", "give a function that lists the members")
	refuse(c.Stop == nil, "Cluster.Stop", "is nil", "give a function that stops a member")
	refuse(c.Start == nil, "Cluster.Start", "is nil", "give a function that starts members")
	refuse(o.Quorum < 0, "Options.Quorum", is(o.Quorum), positive)
	refuse(o.Batch < 0, "Options.Batch", is(o.Batch), positive)
	refuse(o.Settle < 0, "Options.Settle", is(o.Settle), positive)
	refuse(o.Interval < 0, "Options.Interval", is(o.Interval), positive)
	refuse(o.Timeout <= max(o.Settle, o.Interval, 0), "Options.Timeout", is(o.Timeout),
		fmt.Sprintf("make it longer than Settle (%v) and Interval (%v)", o.Settle, o.Interval))
	if c.Size > 0 {
		refuse(o.Quorum > c.Size, "Options.Quorum", is(o.Quorum), fmt.Sprintf("give at most the size, %d", c.Size))
		refuse(o.Quorum == c.Size && !o.Surge, "Options.Surge",
			fmt.Sprintf("is off, and a cluster of %d with a quorum of %d can spare no member", c.Size, o.Quorum),
			"set it, so that a new member joins before an old one stops")
	}
	return errors.Join(errs...)
}

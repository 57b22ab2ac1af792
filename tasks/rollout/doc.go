// Package rollout replaces the members of a target group without losing quorum.
//
// You describe a [Cluster] by its size and by functions that list, stop and start its members. [Run] brings
// it to that many members that are up to date, registered and healthy:
//
//	result, err := rollout.Run(ctx, cloud.ELBV2, groupARN, rollout.Cluster{
//		Size: 3, List: list, Stop: stop, Start: start, Ready: hasJoined,
//	}, rollout.Options{})
//
// Each step deregisters a batch, lets it drain, stops it, starts as many new members and registers them.
// With [Options.Surge] the new members come first.
//
// # Started is not joined
//
// A three-member ZooKeeper loses quorum if an update moves on once a process has started, because the
// process has yet to join. Here a member counts only when the load balancer finds it healthy and
// [Cluster.Ready] passes, and both have held for [Options.Settle].
//
// Health from before a restart does not count, although AWS goes on reporting it for some checks. A member
// is stopped only once reads show that it has left the group, so its successor at the same address starts
// from nothing. If a member died by itself, the roll waits until its target no longer reads healthy.
//
// # Quorum
//
// Quorum is a majority of [Cluster.Size] by default, however many members exist. A batch shrinks to what
// quorum can spare, and health is read again before each stop. If other members fail while a batch drains
// and quorum needs it, the batch is registered again. Unhealthy members go first, and a healthy leader last.
//
// # The bootstrap deadlock
//
// If readiness demands quorum, a new ZooKeeper that is started one member at a time never comes up: the
// first is not ready until it reaches the others, and they are not started or routed to until it is ready.
// So missing members are started in one call, and all are registered before anything waits on them. A load
// balancer with no healthy target sends traffic to all, which lets them meet.
//
// A running cluster that has lost quorum is in the same trap. [Options.RestartWithoutQuorum] lets the roll
// stop all its outdated members and start their successors together.
//
// # Resuming
//
// There is no state file. Every step follows from what [Cluster.List] and the target group say, so after
// an error or a crash at any point, call Run again. A new member that does not become healthy ends the roll
// with a [StuckError], and the next run waits for it before it stops another. To get past it, repair it,
// remove it, or list it as outdated, which makes it the first to go.
//
// # Limits
//
//   - A listener must use the group, or AWS checks nothing.
//   - The group holds this cluster alone. A target that List does not report is never deregistered, and
//     holds up the roll for as long as it is healthy. Leave Targets unstated in the group's task.
//   - There is no lock. Run one roll of a cluster at a time.
//   - Without Ready, a member that has just failed counts until the health check notices.
//
// Progress goes to the logger of klog.FromContext.
package rollout

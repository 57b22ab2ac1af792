// Package targethealth tells whether the members of a target group are healthy.
//
// A reply through a load balancer proves nothing: it answers while any one target is up, and when none
// is healthy it sends traffic to all of them. This package asks the load balancer for the result of its
// health checks instead, with DescribeTargetHealth:
//
//	three := targethealth.Options{Expect: 3}
//	report, err := targethealth.Check(ctx, cloud.ELBV2, arn, three)      // now
//	report, err = targethealth.Wait(ctx, cloud.ELBV2, arn, three)        // until it is OK
//	http.Handle("/all-up", targethealth.NewGate(cloud.ELBV2, arn, three)) // 200 or 503
//
// # What is OK
//
// A group's members are its registered targets. One that is draining is listed, but is no member.
//
//	Options                      OK when
//	{}                           every member is healthy
//	{Expect: 3}                  there are 3 members or more, and all are healthy
//	{AtLeast: 2}                 2 members are healthy
//	{AtLeast: 2, Expect: 3}      there are 3 members or more, and 2 are healthy
//	{Majority: true}             over half of the members are healthy
//	{Majority: true, Expect: 5}  the same, but missing members count as down: 2 of 2 is not enough
//
// [Options.Also] names more groups, and each has to pass by itself. An empty group, an AWS error,
// a late answer and bad options are never OK. Set Expect whenever you know the size: without it,
// a group that has lost two of three members looks like a healthy group of one.
//
// # Limits
//
// The load balancer notices a failure only after the group's interval times its unhealthy threshold,
// which is a minute by default. No answer here is fresher than that.
//
// Do not make a [Gate] the health check of the group that it watches. No member would be healthy until
// all were, so the group could never start.
//
// A gate's reply shows ARNs, addresses and AWS's error messages. Serve it to those who may see them.
package targethealth

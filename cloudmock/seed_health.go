package cloudmock

import (
	"net/netip"
	"strings"
)

// SetTargetHealth makes the health checks of a target pass or fail from now on, in
// every group, account and region. The target need not be registered yet. Its state
// follows once the group's interval and thresholds allow.
//
// The ID is an address, an instance ID or an ARN. The port is the one that the target
// is registered on, or 0 for any. The latest call that covers a target holds, and
// overrules [Options.Probe].
func (c *Cloud) SetTargetHealth(targetID string, port int32, passing bool) {
	targetID = strings.TrimSpace(targetID)
	if ip, err := netip.ParseAddr(targetID); err == nil {
		targetID = ip.String()
	}
	c.settings.Verdicts.Set(targetID, port, passing)
}

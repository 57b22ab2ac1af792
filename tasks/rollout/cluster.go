package rollout

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
)

// A Cluster is the service to roll. Its functions must return when their context ends.
type Cluster struct {
	// Size is the number of members that the cluster is meant to have.
	Size int
	// List returns the members that have been started and not stopped, healthy or not. It must ask
	// the real system, and must include what an earlier run started.
	List func(context.Context) ([]Member, error)
	// Stop ends a member, so that List no longer reports it. After a crash it may be called again.
	Stop func(context.Context, Member) error
	// Start starts n up-to-date members, at new addresses or at those of stopped ones. It must not
	// wait for them to join: they are registered after it returns.
	Start func(ctx context.Context, n int) error
	// Ready returns nil if a member has joined, and otherwise the reason. It is asked about all healthy
	// members at once, old ones too, and has 10 seconds to answer. With nil, target health alone decides.
	Ready func(context.Context, Member) error
}

// A Member is one server of a [Cluster]. ID and Port identify it.
type Member struct {
	// ID is its IP address or instance ID, as the group's target type asks.
	ID string
	// Port is the port of its target. It is required.
	Port int32
	// OutsideVPC marks an address that is not in the group's VPC.
	OutsideVPC bool
	// UpToDate marks a member that needs no replacing.
	UpToDate bool
	// Leader marks the member to replace last. It may change during a roll.
	Leader bool
}

// String returns the ID and port, as in "10.0.0.1:2181".
func (m Member) String() string { return m.address().String() }

// address identifies a target, in the spelling that AWS reports.
type address struct {
	id   string
	port int32
}

func (a address) String() string { return net.JoinHostPort(a.id, strconv.Itoa(int(a.port))) }

func (m Member) address() address {
	id := strings.TrimSpace(m.ID)
	if ip, err := netip.ParseAddr(id); err == nil {
		id = ip.String()
	} else if strings.HasPrefix(strings.ToLower(id), "i-") {
		id = strings.ToLower(id)
	}
	return address{id, m.Port}
}

func checkMembers(members []Member) error {
	seen := map[address]bool{}
	for _, m := range members {
		a := m.address()
		switch {
		case a.id == "" || a.port < 1 || a.port > 65535:
			return &InputError{"Cluster.List", fmt.Sprintf("reports the member %q", m), "give each an ID, and a Port from 1 to 65535"}
		case seen[a]:
			return &InputError{"Cluster.List", fmt.Sprintf("reports %q twice", m), "report each member once"}
		}
		seen[a] = true
	}
	return nil
}

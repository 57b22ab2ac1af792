package mockelbv2

import (
	"cmp"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/cloudmock/internal/core"
)

var (
	instanceID   = regexp.MustCompile(`^i-([0-9a-f]{8}|[0-9a-f]{17})$`)
	functionName = regexp.MustCompile(`^[\w-]{1,64}(:[\w$-]{1,128})?$`)
	quicServerID = regexp.MustCompile(`^0x[0-9a-f]{16}$`)

	// Source: case target-private-ranges.
	privateRanges = core.Map([]string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"}, netip.MustParsePrefix)
)

// targetID checks that an ID has the form of a group's targets, and returns its usual spelling.
// Source: cases target-instance-id-in-ip-group, target-ipv4-in-ipv6-group, target-address-in-instance-group,
// target-lambda-takes-no-port, target-lambda-zone-and-id and target-alb-only-takes-albs.
func (s Service) targetID(g targetGroup, d types.TargetDescription) (string, error) {
	id := aws.ToString(d.Id)
	switch g.TargetType {
	case types.TargetTypeEnumIp:
		ip, err := netip.ParseAddr(id)
		family, ok := "IPv4", ip.Is4()
		if g.IpAddressType == types.TargetGroupIpAddressTypeEnumIpv6 {
			family, ok = "IPv6", ip.Is6()
		}
		if err != nil || !ok {
			return "", invalid("The IP address '%s' is not a valid %s address", id, family)
		}
		return ip.String(), nil
	case types.TargetTypeEnumInstance:
		if !instanceID.MatchString(id) {
			return "", invalid("Instance ID '%s' is not valid", id)
		}
	case types.TargetTypeEnumLambda:
		if d.Port != nil {
			return "", invalid("Port cannot be specified for Lambda function targets")
		}
		if name, ok := strings.CutPrefix(id, s.ARN("lambda", "function:")); !ok || !functionName.MatchString(name) {
			return "", invalid("'%s' is not the ARN of a Lambda function in this account and region", id)
		}
	case types.TargetTypeEnumAlb:
		return id, loadBalancers.checkARN(s, id)
	}
	return id, nil
}

// located checks that a group can take a target, and fills in its zone.
// Source: cases target-geneve-port, target-quic-needs-server-id, target-server-id-only-for-quic,
// target-lambda-zone-and-id and target-alb-reply-shape; SDK, TargetDescription.
func (s Service) located(g targetGroup, t target) (_ target, err error) {
	switch {
	case g.isGeneve() && *t.Port != *g.Port:
		return t, invalid("Port must be 6081 for the targets of GENEVE target groups")
	case g.isQUIC() && !quicServerID.MatchString(aws.ToString(t.QuicServerId)):
		return t, invalid("A QUIC server ID of '0x' and 16 lowercase hexadecimal digits must be specified for target '%s'", *t.Id)
	case !g.isQUIC() && t.QuicServerId != nil:
		return t, invalid("A QUIC server ID can only be specified for target groups with the QUIC or TCP_QUIC protocol")
	case g.TargetType == types.TargetTypeEnumInstance:
		t.zone, err = s.zoneOfInstance(g, t)
		return t, err
	case g.TargetType == types.TargetTypeEnumIp && s.Probe:
		return onLoopback(t)
	case g.TargetType == types.TargetTypeEnumIp:
		t.zone, err = s.zoneOfAddress(g, netip.MustParseAddr(*t.Id), aws.ToString(t.AvailabilityZone))
	case t.AvailabilityZone != nil && *t.AvailabilityZone != allZones:
		return t, invalid("The Availability Zone of a target of type '%s' can only be 'all'", g.TargetType)
	case g.isLambda():
		t.zone = allZones
	default:
		t.zone, err = allZones, s.checkALBTarget(g, t)
	}
	t.AvailabilityZone = aws.String(t.zone)
	return t, err
}

// onLoopback places a target that is to be probed in every zone. Replies give the zone that was asked for.
func onLoopback(t target) (target, error) {
	if !isLoopback(netip.MustParseAddr(*t.Id)) {
		return t, invalid("The IP address '%s' is not a loopback address, and cloudmock probes no other; register one such as 127.0.0.1, or turn Probe off", *t.Id)
	}
	t.zone, t.AvailabilityZone = allZones, cmp.Or(t.AvailabilityZone, aws.String(allZones))
	return t, nil
}

// Source: case target-unknown-instance; github.com/getmoto/moto, test_elbv2_target_health.py, for a
// stopped instance; the API model, for another VPC; SDK, TargetDescription, for the zone.
func (s Service) zoneOfInstance(g targetGroup, t target) (string, error) {
	switch instance, ok := s.ec2().Instance(*t.Id); {
	case t.AvailabilityZone != nil:
		return "", invalid("An Availability Zone cannot be specified for instance targets")
	case !ok:
		return "", invalid("The following targets are not valid instances: '%s'", *t.Id)
	case instance.State != ec2types.InstanceStateNameRunning:
		return "", core.Errorf("InvalidTarget", "The following targets are not in a running state and cannot be registered: '%s'", *t.Id)
	case instance.VPC != *g.VpcId:
		return "", core.Errorf("InvalidTarget", "The following targets are not in the target group VPC '%s': '%s'", *g.VpcId, *t.Id)
	default:
		return instance.Zone, nil
	}
}

// Source: cases target-zone-from-subnet, target-zone-cannot-be-overridden and target-reserved-address.
func (s Service) zoneOfAddress(g targetGroup, ip netip.Addr, asked string) (string, error) {
	switch subnet, inside := s.ec2().SubnetHolding(*g.VpcId, ip); {
	case !inside:
		return s.zoneOutsideVPC(g, ip, asked)
	case ip.Is4() && isReserved(subnet.IPv4, ip):
		return "", invalid("The IP address '%s' is a reserved address of subnet '%s'", ip, subnet.ID)
	case asked != "" && asked != subnet.Zone:
		return "", invalid("The IP address '%s' is within the VPC, and cannot have its Availability Zone overridden to '%s' from '%s'", ip, asked, subnet.Zone)
	default:
		return subnet.Zone, nil
	}
}

// isReserved is true of the first four addresses of a block, and of its last.
func isReserved(block netip.Prefix, ip netip.Addr) bool {
	return !block.Contains(ip.Prev().Prev().Prev().Prev()) || !block.Contains(ip.Next())
}

// Source: cases target-public-address, target-outside-vpc-needs-zone and
// target-outside-vpc-named-zone; SDK, TargetDescription, for HTTP groups.
func (s Service) zoneOutsideVPC(g targetGroup, ip netip.Addr, asked string) (string, error) {
	switch {
	case ip.Is4() && !slices.ContainsFunc(privateRanges, func(r netip.Prefix) bool { return r.Contains(ip) }):
		return "", invalid("The IP address '%s' is not allowed, as it must be an address from a VPC subnet, RFC1918, or RFC6598", ip)
	case asked != "" && asked != allZones && (len(asked) != len(s.Name)+1 || !strings.HasPrefix(asked, s.Name)):
		return "", invalid("The Availability Zone '%s' is not valid", asked)
	case g.isHTTP() && g.attributes[keyCrossZone] != "false":
		return allZones, nil
	case asked == "":
		return "", invalid("The Availability Zone is required for IP address '%s' because it is not in the VPC", ip)
	case g.isHTTP() && asked == allZones:
		return "", invalid("The Availability Zone of IP address '%s' cannot be 'all' with cross-zone load balancing turned off", ip)
	}
	return asked, nil
}

// Source: cases target-alb-only-takes-albs, target-alb-same-vpc and target-alb-needs-listener-on-port;
// Network Load Balancer guide, "Application Load Balancers as targets".
func (s Service) checkALBTarget(g targetGroup, t target) error {
	switch b, ok := loadBalancers.table.Get(s.DB, *t.Id); {
	case !ok || !b.isApplication():
		return core.Errorf("InvalidTarget", "The following targets are not valid Application Load Balancers: '%s'", *t.Id)
	case *b.VpcId != *g.VpcId:
		return core.Errorf("InvalidTarget", "The following targets are not in the target group VPC '%s': '%s'", *g.VpcId, *t.Id)
	case !s.listensOn(*t.Id, *t.Port):
		return invalid("If the target type is ALB, the target must have at least one listener that matches the target group port or any specified port overrides")
	}
	fronts := map[string]bool{}
	note := func(group string) {
		if use, used := s.useOf(group); used {
			fronts[use.loadBalancer] = true
		}
	}
	note(t.group)
	for _, other := range albTargets.After(s.DB, *t.Id, 0) {
		note(other.group)
	}
	return core.CheckQuota(2, len(fronts), "TooManyRegistrationsForTargetId", "'%s' can be the target of at most two Network Load Balancers", *t.Id)
}

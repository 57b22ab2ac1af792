package mockec2

import (
	"net/netip"
	"slices"

	"github.com/trueup/trueup/cloudmock/internal/core"
)

// Source of these ranges and their rules: VPC User Guide, "VPC CIDR blocks".
var (
	reservedRanges = core.Map([]string{"0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/4"}, netip.MustParsePrefix)
	privateRanges  = core.Map([]string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"}, netip.MustParsePrefix)
	neverSecondary = core.Map([]string{"198.19.0.0/16", "172.31.0.0/16"}, netip.MustParsePrefix)
	firstTwoOfTen  = netip.MustParsePrefix("10.0.0.0/15")
	firstOfTen     = netip.MustParsePrefix("10.0.0.0/16")
)

// parseVPCBlock returns the network address of an IPv4 block that a VPC can have.
// Source: cases vpc-create-malformed-cidr, vpc-create-larger-than-16,
// vpc-create-link-local-range and vpc-create-clears-host-bits.
func parseVPCBlock(text string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(text)
	if err != nil || !prefix.Addr().Is4() {
		return prefix, invalidValue("Value (%s) for parameter cidrBlock is invalid. This is not a valid CIDR block.", text)
	}
	if prefix.Bits() < 16 || prefix.Bits() > 28 || slices.ContainsFunc(reservedRanges, prefix.Overlaps) {
		return prefix, core.Errorf("InvalidVpc.Range", "The CIDR '%s' is invalid.", text)
	}
	return prefix.Masked(), nil
}

// isRestricted reports whether a VPC's primary block rules out adding another.
func isRestricted(primary, added netip.Prefix) bool {
	if slices.ContainsFunc(neverSecondary, added.Overlaps) {
		return true
	}
	if firstTwoOfTen.Overlaps(primary) && !firstOfTen.Overlaps(primary) && firstOfTen.Overlaps(added) {
		return true
	}
	private := slices.IndexFunc(privateRanges, added.Overlaps)
	return private >= 0 && !privateRanges[private].Overlaps(primary)
}

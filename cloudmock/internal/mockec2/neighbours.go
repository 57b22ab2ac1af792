package mockec2

import (
	"net/netip"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/trueup/trueup/cloudmock/internal/core"
)

// Subnet is what another service sees of a subnet. A block that it lacks is not valid.
type Subnet struct {
	ID, VPC, Zone, ZoneID string
	IPv4, IPv6            netip.Prefix
	FreeAddresses         int
}

// SecurityGroup is what another service sees of a security group.
type SecurityGroup struct{ ID, VPC string }

// ElasticIP is what another service sees of an Elastic IP.
type ElasticIP struct {
	ID, PublicIP string
	Free         bool
}

// Instance is what another service sees of an instance.
type Instance struct {
	ID, VPC, Subnet, Zone string
	PrivateIP             netip.Addr
	State                 types.InstanceStateName
}

// InterfaceSpec asks for a network interface that another service manages.
type InterfaceSpec struct {
	Description  string
	Type         types.NetworkInterfaceType // the default is "interface"
	Subnet       string
	Groups       []string
	PrivateIP    netip.Addr // the default is any free address
	AllocationID string     // an Elastic IP to hold
	AutoPublicIP bool       // a public address of Amazon's, if there is no AllocationID
}

// Interface is a managed network interface.
type Interface struct {
	ID        string
	PrivateIP netip.Addr
	PublicIP  string
}

// Subnet looks up a subnet.
func (s Service) Subnet(id string) (Subnet, bool) { return Subnet{}, false }

// SubnetHolding returns the subnet of a VPC whose blocks hold an address.
func (s Service) SubnetHolding(vpcID string, ip netip.Addr) (Subnet, bool) { return Subnet{}, false }

// VPCBlocks returns a VPC's blocks of both families.
func (s Service) VPCBlocks(vpcID string) []netip.Prefix { return nil }

// HasInternetGateway reports whether a gateway is attached to a VPC.
func (s Service) HasInternetGateway(vpcID string) bool { return false }

// SecurityGroup looks up a security group.
func (s Service) SecurityGroup(id string) (SecurityGroup, bool) { return SecurityGroup{}, false }

// DefaultSecurityGroup returns the ID of a VPC's default group.
func (s Service) DefaultSecurityGroup(vpcID string) string { return "" }

// ElasticIP looks up an Elastic IP by its allocation ID.
func (s Service) ElasticIP(id string) (ElasticIP, bool) { return ElasticIP{}, false }

// Instance looks up an instance.
func (s Service) Instance(id string) (Instance, bool) { return Instance{}, false }

// CreateManagedInterface makes an interface that users cannot change. Its errors have EC2's codes.
func (s Service) CreateManagedInterface(spec InterfaceSpec) (Interface, error) {
	return Interface{}, core.NotModelled("network interfaces")
}

// SetInterfaceGroups replaces the security groups of a managed interface.
func (s Service) SetInterfaceGroups(id string, groups []string) error {
	return core.NotModelled("network interfaces")
}

// ReleaseInterface gives up a managed interface. It lingers for the settling time,
// and holds its subnet, groups, addresses and internet gateway until then.
func (s Service) ReleaseInterface(id string) {}

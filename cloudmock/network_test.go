package cloudmock_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/trueup/trueup/cloudmock"
)

func (a account) smallSubnet() *string {
	return must(a.ec2.CreateSubnet(ctx, &ec2.CreateSubnetInput{VpcId: &a.vpc, CidrBlock: str("10.0.0.0/28")})).Subnet.SubnetId
}

func TestNATGatewayHoldsItsSubnetAndQuotaUntilDeleted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := accountWith(cloudmock.Options{Settle: time.Minute, Quotas: &cloudmock.Quotas{NATGatewaysPerZone: 1}})
		subnet := a.smallSubnet()
		create := func() (*ec2.CreateNatGatewayOutput, error) {
			return a.ec2.CreateNatGateway(ctx, &ec2.CreateNatGatewayInput{SubnetId: subnet, ConnectivityType: "private"})
		}
		id := must(create()).NatGateway.NatGatewayId
		byID := &ec2.DescribeNatGatewaysInput{NatGatewayIds: []string{*id}}
		state := func() ec2types.NatGatewayState {
			return must(a.ec2.DescribeNatGateways(ctx, byID)).NatGateways[0].State
		}
		equal(t, "at first", state(), "pending")
		time.Sleep(time.Minute)
		equal(t, "settled", state(), "available")

		must(a.ec2.DeleteNatGateway(ctx, &ec2.DeleteNatGatewayInput{NatGatewayId: id}))
		equal(t, "after the delete", state(), "deleting")
		equal(t, "a second gateway", code(create()), "NatGatewayLimitExceeded")
		equal(t, "its subnet", code(a.ec2.DeleteSubnet(ctx, &ec2.DeleteSubnetInput{SubnetId: subnet})), "DependencyViolation")
		time.Sleep(time.Minute)
		equal(t, "settled again", state(), "deleted")
		equal(t, "its subnet then", code(a.ec2.DeleteSubnet(ctx, &ec2.DeleteSubnetInput{SubnetId: subnet})), accepted)
		time.Sleep(time.Hour)
		equal(t, "an hour later", code(a.ec2.DescribeNatGateways(ctx, byID)), "NatGatewayNotFound")
	})
}

func TestNetworkQuotas(t *testing.T) {
	a := accountWith(cloudmock.Options{Quotas: &cloudmock.Quotas{InternetGateways: 1, ElasticIPs: 1, SecurityGroups: 2}})
	for want, create := range map[string]func(name string) string{
		"InternetGatewayLimitExceeded": func(string) string { return code(a.ec2.CreateInternetGateway(ctx, nil)) },
		"AddressLimitExceeded":         func(string) string { return code(a.ec2.AllocateAddress(ctx, nil)) },
		"SecurityGroupLimitExceeded": func(name string) string {
			return code(a.ec2.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{VpcId: &a.vpc, GroupName: &name, Description: &name}))
		},
	} {
		equal(t, "the last that fits, and one more", []string{create("a"), create("b")}, []string{accepted, want})
	}
}

func TestSubnetsLagAndAddressesHaveNoPages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := accountWith(cloudmock.Options{ReadLag: time.Second, PageSize: 1, EmptyPages: true})
		byID := &ec2.DescribeSubnetsInput{SubnetIds: []string{*a.smallSubnet()}}
		must(a.ec2.AllocateAddress(ctx, nil))
		must(a.ec2.AllocateAddress(ctx, nil))
		equal(t, "at once", code(a.ec2.DescribeSubnets(ctx, byID)), "InvalidSubnetID.NotFound")
		time.Sleep(time.Second)
		equal(t, "after the lag", code(a.ec2.DescribeSubnets(ctx, byID)), accepted)
		equal(t, "addresses", len(must(a.ec2.DescribeAddresses(ctx, nil)).Addresses), 2)
	})
}

func TestInstanceHoldsItsSubnetUntilTerminated(t *testing.T) {
	a := newAccount()
	equal(t, "no such subnet", code(a.AddInstance("subnet-00000000")) != accepted, true)
	subnet := &ec2.DeleteSubnetInput{SubnetId: a.smallSubnet()}
	id := must(a.AddInstance(*subnet.SubnetId))
	equal(t, "while it runs", code(a.ec2.DeleteSubnet(ctx, subnet)), "DependencyViolation")
	equal(t, "terminating", a.SetInstanceState(id, "terminated"), nil)
	equal(t, "restarting is refused", a.SetInstanceState(id, "running") != nil, true)
	equal(t, "afterwards", code(a.ec2.DeleteSubnet(ctx, subnet)), accepted)
}

func TestFailedNATGatewayTakesNoQuota(t *testing.T) {
	a := accountWith(cloudmock.Options{Quotas: &cloudmock.Quotas{NATGatewaysPerZone: 1}})
	subnet := a.smallSubnet()
	// A public gateway fails here, since the VPC has no internet gateway.
	must(a.ec2.CreateNatGateway(ctx, &ec2.CreateNatGatewayInput{SubnetId: subnet, AllocationId: must(a.ec2.AllocateAddress(ctx, nil)).AllocationId}))
	equal(t, "state", must(a.ec2.DescribeNatGateways(ctx, nil)).NatGateways[0].State, "failed")
	create := func() string {
		return code(a.ec2.CreateNatGateway(ctx, &ec2.CreateNatGatewayInput{SubnetId: subnet, ConnectivityType: "private"}))
	}
	equal(t, "the one that fits", create(), accepted)
	equal(t, "one more", create(), "NatGatewayLimitExceeded")
}

func TestRepeatedDeleteDoesNotDelayANATGateway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := accountWith(cloudmock.Options{Settle: time.Minute})
		id := must(a.ec2.CreateNatGateway(ctx, &ec2.CreateNatGatewayInput{SubnetId: a.smallSubnet(), ConnectivityType: "private"})).NatGateway.NatGatewayId
		time.Sleep(time.Minute)
		for _, want := range []ec2types.NatGatewayState{"deleting", "deleted", "deleted"} {
			must(a.ec2.DeleteNatGateway(ctx, &ec2.DeleteNatGatewayInput{NatGatewayId: id}))
			time.Sleep(30 * time.Second)
			equal(t, "state", must(a.ec2.DescribeNatGateways(ctx, nil)).NatGateways[0].State, want)
		}
	})
}

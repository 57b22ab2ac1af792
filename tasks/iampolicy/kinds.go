package iampolicy

import (
	"reflect"
	"slices"
	"strings"

	"github.com/trueup/trueup/tasks"
)

// service is an AWS service as IAM knows it.
type service struct{ prefix, label, tag, untag string }

var (
	ec2 = &service{"ec2", "EC2", "ec2:CreateTags", "ec2:DeleteTags"}
	elb = &service{"elasticloadbalancing", "ELB", "elasticloadbalancing:AddTags", "elasticloadbalancing:RemoveTags"}
)

func (s *service) action(operation string) string { return s.prefix + ":" + operation }

// actions returns the actions for operations that are separated by spaces.
func (s *service) actions(operations string) (actions []string) {
	for operation := range strings.FieldsSeq(operations) {
		actions = append(actions, s.action(operation))
	}
	return actions
}

// kind is the actions of one task type.
type kind struct {
	typ       reflect.Type
	service   *service
	resource  string // as in its ARN
	create    string // the operation
	needsRole bool   // creating it may create ELB's service-linked role

	list        []string // to find it
	details     []string // to compare it
	review      []string // to plan a change, or to choose between twins
	writeReads  []string // read while writing, by the task or by AWS in the caller's name
	deleteReads []string // to plan and await its deletion
	updates     []string // limited to the stack's resources
	openUpdates []string // not limited: they name an association, a pool or several resources
	deletes     []string // limited to the stack's resources
}

// twoResources are the limited actions that IAM also checks against a VPC or a rule, which need not have the tag.
var twoResources = ec2.actions("AttachInternetGateway DetachInternetGateway AuthorizeSecurityGroupIngress AuthorizeSecurityGroupEgress")

var (
	// Listeners are found by way of load balancers, and rules by way of listeners.
	listBalancers = slices.Concat(elb.actions("DescribeLoadBalancers DescribeTags"), ec2.actions("DescribeSecurityGroups"))
	listListeners = slices.Concat(listBalancers, elb.actions("DescribeListeners"))
	// Moving traffic looks at the groups on both sides.
	readGroups = elb.actions("DescribeTargetGroups DescribeTargetGroupAttributes DescribeTargetHealth")
)

// The EC2 reads in the writeReads of load balancers and target groups are those that "Elastic Load Balancing
// API permissions", in the ELB User Guide, asks of the caller.
var kinds = []*kind{
	{
		typ: reflect.TypeFor[*tasks.VPC](), service: ec2, resource: "vpc", create: "CreateVpc",
		list:        ec2.actions("DescribeVpcs"),
		details:     ec2.actions("DescribeVpcAttribute"),
		review:      ec2.actions("DescribeSubnets"),
		updates:     ec2.actions("ModifyVpcAttribute"),
		openUpdates: ec2.actions("AssociateVpcCidrBlock DisassociateVpcCidrBlock"),
		deletes:     ec2.actions("DeleteVpc"),
	},
	{
		typ: reflect.TypeFor[*tasks.Subnet](), service: ec2, resource: "subnet", create: "CreateSubnet",
		list:       ec2.actions("DescribeSubnets DescribeRouteTables"),
		review:     ec2.actions("DescribeNetworkInterfaces"),
		writeReads: ec2.actions("DescribeVpcs"),
		updates:    ec2.actions("ModifySubnetAttribute"),
		openUpdates: ec2.actions(`AssociateSubnetCidrBlock DisassociateSubnetCidrBlock
			AssociateRouteTable DisassociateRouteTable ReplaceRouteTableAssociation`),
		deletes: ec2.actions("DeleteSubnet"),
	},
	{
		typ: reflect.TypeFor[*tasks.InternetGateway](), service: ec2, resource: "internet-gateway", create: "CreateInternetGateway",
		list:    ec2.actions("DescribeInternetGateways"),
		updates: ec2.actions("AttachInternetGateway"),
		deletes: ec2.actions("DetachInternetGateway DeleteInternetGateway"),
	},
	{
		typ: reflect.TypeFor[*tasks.RouteTable](), service: ec2, resource: "route-table", create: "CreateRouteTable",
		list:    ec2.actions("DescribeRouteTables"),
		updates: ec2.actions("CreateRoute ReplaceRoute DeleteRoute"),
		deletes: ec2.actions("DeleteRouteTable"),
	},
	{
		typ: reflect.TypeFor[*tasks.ElasticIP](), service: ec2, resource: "elastic-ip", create: "AllocateAddress",
		list:    ec2.actions("DescribeAddresses"),
		deletes: ec2.actions("ReleaseAddress"),
	},
	{
		typ: reflect.TypeFor[*tasks.NATGateway](), service: ec2, resource: "natgateway", create: "CreateNatGateway",
		list:       ec2.actions("DescribeNatGateways"),
		review:     ec2.actions("DescribeInternetGateways"),
		writeReads: ec2.actions("DescribeNetworkInterfaces"),
		deletes:    ec2.actions("DeleteNatGateway"),
	},
	{
		typ: reflect.TypeFor[*tasks.SecurityGroup](), service: ec2, resource: "security-group", create: "CreateSecurityGroup",
		list:   ec2.actions("DescribeSecurityGroups"),
		review: ec2.actions("DescribeNetworkInterfaces"),
		updates: ec2.actions(`AuthorizeSecurityGroupIngress RevokeSecurityGroupIngress UpdateSecurityGroupRuleDescriptionsIngress
			AuthorizeSecurityGroupEgress RevokeSecurityGroupEgress UpdateSecurityGroupRuleDescriptionsEgress`),
		deletes: ec2.actions("RevokeSecurityGroupIngress RevokeSecurityGroupEgress DeleteSecurityGroup"),
	},
	{
		typ: reflect.TypeFor[*tasks.TargetGroup](), service: elb, resource: "targetgroup", create: "CreateTargetGroup", needsRole: true,
		list:        elb.actions("DescribeTargetGroups DescribeTags DescribeTargetHealth"),
		details:     elb.actions("DescribeTargetGroupAttributes"),
		writeReads:  ec2.actions("DescribeInstances DescribeInternetGateways DescribeSubnets DescribeVpcs"),
		deleteReads: readGroups,
		updates:     elb.actions("ModifyTargetGroup ModifyTargetGroupAttributes RegisterTargets DeregisterTargets"),
		deletes:     elb.actions("AddTags DeleteTargetGroup"), // a tag records the end of the drain
	},
	{
		typ: reflect.TypeFor[*tasks.LoadBalancer](), service: elb, resource: "loadbalancer/*", create: "CreateLoadBalancer", needsRole: true,
		list:    listBalancers,
		details: elb.actions("DescribeLoadBalancerAttributes"),
		review:  ec2.actions("DescribeInternetGateways"),
		writeReads: ec2.actions(`DescribeAccountAttributes DescribeAddresses DescribeInternetGateways DescribeSecurityGroups
			DescribeSubnets DescribeVpcs GetSecurityGroupsForVpc`),
		deleteReads: slices.Concat(elb.actions("DescribeLoadBalancerAttributes"), ec2.actions("DescribeNetworkInterfaces")),
		updates:     elb.actions("SetSubnets SetSecurityGroups SetIpAddressType ModifyLoadBalancerAttributes"),
		deletes:     elb.actions("DeleteLoadBalancer"),
	},
	{
		typ: reflect.TypeFor[*tasks.Listener](), service: elb, resource: "listener", create: "CreateListener",
		list:       listListeners,
		details:    elb.actions("DescribeListenerAttributes DescribeListenerCertificates"),
		writeReads: readGroups,
		updates:    elb.actions("ModifyListener ModifyListenerAttributes AddListenerCertificates RemoveListenerCertificates"),
		deletes:    elb.actions("DeleteListener"),
	},
	{
		typ: reflect.TypeFor[*tasks.ListenerRule](), service: elb, resource: "listener-rule", create: "CreateRule",
		list:        slices.Concat(listListeners, elb.actions("DescribeRules")),
		writeReads:  readGroups,
		updates:     elb.actions("ModifyRule"),
		openUpdates: elb.actions("SetRulePriorities"),
		deletes:     elb.actions("DeleteRule"),
	},
}

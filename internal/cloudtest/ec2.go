package cloudtest

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

func (r *reader) readEC2(cfg aws.Config) {
	client := ec2.NewFromConfig(cfg)
	r.readVPCs(client)
}

// takeTags moves tags out of one of the SDK's structs.
func takeTags(list *[]types.Tag) map[string]string {
	tags := map[string]string{}
	for _, tag := range *list {
		tags[*tag.Key] = aws.ToString(tag.Value)
	}
	*list = nil
	return tags
}

func (r *reader) readVPCs(client *ec2.Client) {
	for _, page := range pages(r, ec2.NewDescribeVpcsPaginator(client, &ec2.DescribeVpcsInput{})) {
		for _, vpc := range page.Vpcs {
			vpc.CidrBlockAssociationSet = slices.DeleteFunc(vpc.CidrBlockAssociationSet, func(a types.VpcCidrBlockAssociation) bool {
				return a.CidrBlockState.State == types.VpcCidrBlockStateCodeDisassociated
			})
			vpc.Ipv6CidrBlockAssociationSet = slices.DeleteFunc(vpc.Ipv6CidrBlockAssociationSet, func(a types.VpcIpv6CidrBlockAssociation) bool {
				return a.Ipv6CidrBlockState.State == types.VpcCidrBlockStateCodeDisassociated
			})
			attribute := func(name types.VpcAttributeName) *ec2.DescribeVpcAttributeOutput {
				return call(r, client.DescribeVpcAttribute, &ec2.DescribeVpcAttributeInput{VpcId: vpc.VpcId, Attribute: name})
			}
			r.add("VPC", vpc.VpcId, takeTags(&vpc.Tags), map[string]any{
				"vpc":       &vpc,
				"support":   attribute(types.VpcAttributeNameEnableDnsSupport).EnableDnsSupport,
				"hostnames": attribute(types.VpcAttributeNameEnableDnsHostnames).EnableDnsHostnames,
			})
		}
	}
}

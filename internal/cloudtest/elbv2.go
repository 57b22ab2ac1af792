package cloudtest

import (
	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
)

func (r *reader) readELBV2(cfg aws.Config) {
	client := elbv2.NewFromConfig(cfg)
	r.readTargetGroups(client)
}

func (r *reader) elbTags(client *elbv2.Client, arn *string) map[string]string {
	tags := map[string]string{}
	for _, d := range call(r, client.DescribeTags, &elbv2.DescribeTagsInput{ResourceArns: []string{*arn}}).TagDescriptions {
		for _, tag := range d.Tags {
			tags[*tag.Key] = aws.ToString(tag.Value)
		}
	}
	return tags
}

func (r *reader) readTargetGroups(client *elbv2.Client) {
	for _, page := range pages(r, elbv2.NewDescribeTargetGroupsPaginator(client, &elbv2.DescribeTargetGroupsInput{})) {
		for _, group := range page.TargetGroups {
			arn := group.TargetGroupArn
			r.add("TargetGroup", arn, r.elbTags(client, arn), map[string]any{
				"group":      group,
				"attributes": call(r, client.DescribeTargetGroupAttributes, &elbv2.DescribeTargetGroupAttributesInput{TargetGroupArn: arn}).Attributes,
			})
		}
	}
}

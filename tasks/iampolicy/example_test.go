package iampolicy_test

import (
	"encoding/json"
	"fmt"

	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
	"github.com/trueup/trueup/tasks/iampolicy"
)

func ExampleForPlan() {
	doc, err := iampolicy.ForPlan("demo", fi.Options{}, &tasks.ElasticIP{Name: "nat"})
	if err != nil {
		fmt.Println(err)
		return
	}
	// What a task type of your own needs goes beside it.
	doc.Statement = append(doc.Statement, iampolicy.Statement{
		Effect: "Allow", Action: []string{"route53:ListHostedZones"}, Resource: []string{"*"},
	})
	text, _ := json.Marshal(doc)
	fmt.Println(string(text))
	// Output:
	// {"Version":"2012-10-17","Statement":[{"Sid":"Read","Effect":"Allow","Action":["ec2:DescribeAddresses"],"Resource":["*"]},{"Effect":"Allow","Action":["route53:ListHostedZones"],"Resource":["*"]}]}
}

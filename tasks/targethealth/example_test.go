package targethealth_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/trueup/trueup/awsinterfaces"
	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
	"github.com/trueup/trueup/tasks/targethealth"
)

// A new group has no unhealthy target, and still it is not OK.
func Example() {
	ctx := context.Background()
	cloud := awsinterfaces.FromConfig(cloudmock.New(cloudmock.Options{}).Config())
	vpc := &tasks.VPC{Name: "main", CIDR: "10.0.0.0/16"}
	api := &tasks.TargetGroup{Name: "api", VPC: vpc, Protocol: "TCP", Port: 443}
	result, err := tasks.NewStack("demo", cloud, fi.Options{}).Apply(ctx, vpc, api)
	if err != nil {
		fmt.Println(err)
		return
	}
	three := targethealth.Options{Expect: 3}

	report, err := targethealth.Check(ctx, cloud.ELBV2, result.ID(api), three)
	fmt.Println(report.OK, err)
	fmt.Println(report.Why)

	reply := httptest.NewRecorder()
	gate := targethealth.NewGate(cloud.ELBV2, result.ID(api), three)
	gate.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/all-up", nil))
	fmt.Println(reply.Code)
	// Output:
	// false <nil>
	// the group is empty: it has no registered targets
	// 503
}

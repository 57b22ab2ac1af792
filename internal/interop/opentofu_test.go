//go:build interop

package interop

import (
	"errors"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/aws/smithy-go"

	"github.com/trueup/trueup/cloudmock"
)

// The mock is served from this process, so that the test sees the refusals that the provider passes over.
func TestOpenTofuOnTheMock(t *testing.T) {
	t.Parallel()
	mock := cloudmock.New(cloudmock.Options{})
	server := httptest.NewServer(mock)
	defer server.Close()
	defer checkAllModelled(t, mock)
	tofu := newTofu(t, server.URL, string(must(os.ReadFile("testdata/stack.tf"))))

	tofu.run("apply", "-auto-approve")
	cloud := read(t, mock.Config())
	checkCounts(t, cloud, map[string]int{
		"VPC": 1, "Subnet": 3, "InternetGateway": 1, "ElasticIP": 1, "NATGateway": 1,
		"RouteTable": 3, "SecurityGroup": 3, // One of each comes with the VPC.
		"LoadBalancer": 2, "Listener": 2, "ListenerRule": 2, "TargetGroup": 2,
	})
	checkHolds(t, cloud, "Id=10.0.10.10", "Id=10.0.10.11", "NatGatewayId=NATGateway", "GatewayId=InternetGateway", "from the edge", "/app/*")

	tofu.run("plan", "-detailed-exitcode")

	tofu.run("destroy", "-auto-approve", "-refresh=false")
	if left := read(t, mock.Config()); len(left) > 0 {
		t.Errorf("left after destroying:\n%s", left)
	}
}

func checkAllModelled(t *testing.T, mock *cloudmock.Cloud) {
	t.Helper()
	for _, call := range mock.Calls() {
		var refusal smithy.APIError
		if errors.As(call.Err, &refusal) && refusal.ErrorCode() == "NotModelled" {
			t.Errorf("%s: %v", call.Operation, refusal)
		}
	}
}

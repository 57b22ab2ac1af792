//go:build interop

package interop

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/trueup/trueup/awsinterfaces"
	"github.com/trueup/trueup/fi/fitest"
	"github.com/trueup/trueup/internal/clusterexample"
	"github.com/trueup/trueup/tasks"
)

func TestDriftMadeWithTheAWSCLI(t *testing.T) {
	t.Parallel()
	endpoint := startMock(t).url
	cfg, desired := config(endpoint), clusterexample.Tasks(region, 6443)
	stack := newStack(awsinterfaces.FromConfig(cfg))
	made, err := stack.Apply(t.Context(), desired...)
	if err != nil {
		t.Fatal(err)
	}
	clean := read(t, cfg).String()
	api, edge := made.ID(&tasks.TargetGroup{Name: "api"}), made.ID(&tasks.SecurityGroup{Name: "edge"})

	for command, want := range map[string][]string{
		"elbv2 describe-target-groups --query TargetGroups[].TargetGroupArn": {
			api, made.ID(&tasks.TargetGroup{Name: "app"}), made.ID(&tasks.TargetGroup{Name: "images"}),
		},
		"ec2 describe-subnets --page-size 5 --filters Name=tag:trueup:task,Values=p* --query Subnets[].CidrBlock": {
			"172.20.0.0/24", "172.20.1.0/24", "172.20.2.0/24", "172.20.10.0/24", "172.20.11.0/24", "172.20.12.0/24",
		},
	} {
		if got := awsCLI(t, endpoint, command); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("aws %s lists %q, want %q", command, got, want)
		}
	}

	drifts := []struct{ command, inPlan string }{
		{"elbv2 modify-target-group --health-check-path /elsewhere --target-group-arn " + api, "/elsewhere"},
		{"elbv2 deregister-targets --targets Id=172.20.11.10 --target-group-arn " + api, "172.20.11.10"},
		{"elbv2 delete-rule --rule-arn " + made.ID(&tasks.ListenerRule{Name: "images"}), "/images/*"},
		{"ec2 revoke-security-group-ingress --protocol tcp --port 80 --cidr 0.0.0.0/0 --group-id " + edge, "SecurityGroup/edge"},
		{"ec2 delete-route --destination-cidr-block 0.0.0.0/0 --route-table-id " + made.ID(&tasks.RouteTable{Name: "private-a"}), "private-a"},
	}
	fitest.CheckNoChanges(t, stack, desired...)
	for _, drift := range drifts {
		awsCLI(t, endpoint, drift.command)
	}
	plan, err := stack.Plan(t.Context(), desired...)
	if err != nil {
		t.Fatal(err)
	}
	for _, drift := range drifts {
		if !strings.Contains(plan.String(), drift.inPlan) {
			t.Errorf("after aws %s, the plan lacks %q:\n%s", drift.command, drift.inPlan, plan)
		}
	}

	fitest.RunTasks(t, stack, desired...)
	fitest.CheckNoChanges(t, stack, desired...)
	if repaired := read(t, cfg).String(); repaired != clean {
		t.Errorf("the repaired cloud is\n%s\nwant\n%s", repaired, clean)
	}
}

// awsCLI runs a command, none of whose arguments has a space in it, and returns the words of its output.
func awsCLI(t *testing.T, endpoint, command string) []string {
	t.Helper()
	args := append(strings.Fields(command), "--endpoint-url", endpoint, "--region", region, "--output", "text")
	cmd := exec.CommandContext(t.Context(), program(t, "aws"), args...)
	var stderr strings.Builder
	cmd.Env, cmd.Stderr = environment(t.TempDir()), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("aws %s: %v\n%s", command, err, &stderr)
	}
	return strings.Fields(string(out))
}

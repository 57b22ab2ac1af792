package tasks_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/awsinterfaces"
	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/fi/fitest"
	"github.com/trueup/trueup/internal/cloudtest"
	"github.com/trueup/trueup/tasks"
)

var permissive = fi.Options{AllowReplace: true, Prune: true}

// world is a mock, and clients for changing and reading it by hand.
type world struct {
	testing.TB
	mock *cloudmock.Cloud
	ec2  *ec2.Client
	elb  *elbv2.Client
}

func newWorld(t testing.TB) *world { return worldOf(t, cloudmock.New(cloudmock.Options{})) }

func worldOf(t testing.TB, mock *cloudmock.Cloud) *world {
	return &world{TB: t, mock: mock, ec2: ec2.NewFromConfig(mock.Config()), elb: elbv2.NewFromConfig(mock.Config())}
}

func (w *world) stack(opts fi.Options) *fi.Stack { return w.named("demo", opts) }

func (w *world) named(name string, opts fi.Options) *fi.Stack {
	return tasks.NewStack(name, awsinterfaces.FromConfig(w.mock.Config()), opts)
}

// run applies the tasks with replacing and pruning allowed, and checks that the next plan is empty.
func (w *world) run(desired ...fi.Task) *fi.Result {
	w.Helper()
	return fitest.RunTasks(w.TB, w.stack(permissive), desired...)
}

func (w *world) plan(desired ...fi.Task) *fi.Plan {
	w.Helper()
	return must(w.stack(permissive).Plan(w.Context(), desired...))
}

func (w *world) destroy() {
	w.Helper()
	must(w.stack(fi.Options{}).Destroy(w.Context()))
}

// refused checks that applying fails without a write, and returns the error.
func (w *world) refused(opts fi.Options, desired ...fi.Task) error {
	w.Helper()
	w.mock.ResetCalls()
	_, err := w.stack(opts).Apply(w.Context(), desired...)
	if writes := w.writes(); err == nil || len(writes) > 0 {
		w.Fatalf("want an error and no writes, got %v and %v", err, writes)
	}
	return err
}

func (w *world) cloud() cloudtest.Cloud { return must(cloudtest.Read(w.Context(), w.mock.Config())) }

func (w *world) writes() (operations []string) {
	for _, call := range w.mock.Calls() {
		if call.Write {
			operations = append(operations, call.Operation)
		}
	}
	return operations
}

func (w *world) count(operation string) (n int) {
	for _, call := range w.mock.Calls() {
		if call.Operation == operation {
			n++
		}
	}
	return n
}

func (w *world) tags(id string) map[string]string {
	w.Helper()
	for _, r := range w.cloud() {
		if r.ID == id {
			return r.Tags
		}
	}
	w.Fatalf("%s does not exist", id)
	return nil
}

func (w *world) group(arn string) types.TargetGroup {
	return must(w.elb.DescribeTargetGroups(w.Context(), &elbv2.DescribeTargetGroupsInput{TargetGroupArns: []string{arn}})).TargetGroups[0]
}

func (w *world) attribute(arn, key string) string {
	for _, a := range must(w.elb.DescribeTargetGroupAttributes(w.Context(), &elbv2.DescribeTargetGroupAttributesInput{TargetGroupArn: &arn})).Attributes {
		if *a.Key == key {
			return *a.Value
		}
	}
	return "(absent)"
}

func (w *world) setAttribute(ctx context.Context, arn, key, value string) error {
	return errOf(w.elb.ModifyTargetGroupAttributes(ctx, &elbv2.ModifyTargetGroupAttributesInput{
		TargetGroupArn: &arn, Attributes: []types.TargetGroupAttribute{{Key: &key, Value: &value}},
	}))
}

func (w *world) tagELB(ctx context.Context, arn, key, value string) error {
	return errOf(w.elb.AddTags(ctx, &elbv2.AddTagsInput{ResourceArns: []string{arn}, Tags: []types.Tag{{Key: &key, Value: &value}}}))
}

func (w *world) foreignVPC(cidr string) string {
	return *must(w.ec2.CreateVpc(w.Context(), &ec2.CreateVpcInput{CidrBlock: &cidr})).Vpc.VpcId
}

func (w *world) foreignGroup(name, vpc string) string {
	return *must(w.elb.CreateTargetGroup(w.Context(), &elbv2.CreateTargetGroupInput{
		Name: &name, VpcId: &vpc, Protocol: types.ProtocolEnumTcp, Port: aws.Int32(443),
	})).TargetGroups[0].TargetGroupArn
}

type drifts = map[string]func(ctx context.Context, id string) error

// runSuite puts the fixture that build returns through the shared suite.
func runSuite(t *testing.T, exempt map[string]string, build func(w *world) fitest.Fixture) {
	t.Parallel()
	fitest.Suite{Exempt: exempt, New: func(t testing.TB, mock *cloudmock.Cloud, opts fi.Options) fitest.Fixture {
		w := worldOf(t, mock)
		f := build(w)
		f.Stack = w.stack(opts)
		f.Observe = func(ctx context.Context) (string, error) { return cloudtest.Dump(ctx, mock.Config()) }
		return f
	}}.Run(t)
}

// with returns a changed copy of a task.
func with[T any](task *T, change func(*T)) *T {
	changed := *task
	change(&changed)
	return &changed
}

func variants[T any, PT interface {
	*T
	fi.Task
}](task PT, changes ...func(*T)) (all []fi.Task) {
	for _, change := range changes {
		all = append(all, PT(with(task, change)))
	}
	return all
}

func mainVPC() *tasks.VPC { return &tasks.VPC{Name: "main", CIDR: "10.0.0.0/16"} }

func tcpGroup(name string, vpc *tasks.VPC) *tasks.TargetGroup {
	return &tasks.TargetGroup{Name: name, VPC: vpc, Protocol: types.ProtocolEnumTcp, Port: 443}
}

// manyGroups returns a VPC and n groups with three tags and, if asked for, one attribute.
func manyGroups(n int, attributes bool) []fi.Task {
	vpc := mainVPC()
	desired := []fi.Task{vpc}
	for i := range n {
		group := tcpGroup(fmt.Sprint("group-", i), vpc)
		group.Tags = map[string]string{"team": "net", "tier": "web", "index": fmt.Sprint(i)}
		if attributes {
			group.Attributes = map[string]string{delay: "30"}
		}
		desired = append(desired, group)
	}
	return desired
}

const delay = "deregistration_delay.timeout_seconds"

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func errOf[T any](_ T, err error) error { return err }

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func contains(t testing.TB, text any, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(fmt.Sprint(text), want) {
			t.Errorf("want %q in:\n%v", want, text)
		}
	}
}

func errorAs[E error](t testing.TB, err error) (target E) {
	t.Helper()
	if !errors.As(err, &target) {
		t.Fatalf("want a %T, got: %v", target, err)
	}
	return target
}

package tasks_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/trueup/trueup/awsinterfaces"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/fi/fitest"
	"github.com/trueup/trueup/tasks"
)

// badFields returns "task field" for each FieldError in err that has a fix.
func badFields(err error) (fields []string) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			fields = append(fields, badFields(err)...)
		}
	} else if e, ok := err.(*fi.FieldError); ok && e.Fix != "" { //nolint:errorlint // each leaf of the tree counts once
		fields = append(fields, e.Task.Name+" "+e.Field)
	}
	slices.Sort(fields)
	return fields
}

// badInput collects tasks that each have one wrong field.
type badInput struct {
	desired []fi.Task
	want    []string
}

func bad[T any, PT interface {
	*T
	fi.Task
}](b *badInput, field string, good func(name string) PT, spoil func(*T)) {
	task := PT(with(good(fmt.Sprint("bad-", len(b.want))), spoil))
	b.desired, b.want = append(b.desired, task), append(b.want, task.TaskName()+" "+field)
}

// check expects one error for each task, all in one run, before any call.
func (b *badInput) check(t *testing.T) {
	t.Helper()
	w := newWorld(t)
	err := w.refused(permissive, b.desired...)
	equal(t, "calls", len(w.mock.Calls()), 0)
	if slices.Sort(b.want); !slices.Equal(badFields(err), b.want) {
		t.Errorf("got  %q\nwant %q\n%v", badFields(err), b.want, err)
	}
}

func TestBadInputIsReportedTogether(t *testing.T) {
	vpc := mainVPC()
	b := &badInput{desired: []fi.Task{vpc}}
	network := func(field string, spoil func(*tasks.VPC)) {
		bad(b, field, func(name string) *tasks.VPC { return &tasks.VPC{Name: name, CIDR: "10.0.0.0/16"} }, spoil)
	}
	for _, cidr := range []string{"", "10.0.0/16", "10.0.0.0/8", "2001:db8::/32", "127.0.0.0/16"} {
		network("CIDR", func(t *tasks.VPC) { t.CIDR = cidr })
	}
	for _, cidr := range []string{"", "10.0.1.0/24", "192.168.0.0/16"} {
		network("AdditionalCIDRs", func(t *tasks.VPC) { t.AdditionalCIDRs = []string{cidr} })
	}
	network("EnableDNSHostnames", func(t *tasks.VPC) { t.EnableDNSSupport, t.EnableDNSHostnames = aws.Bool(false), aws.Bool(true) })
	for _, key := range []string{"aws:x", "AWS:x", "trueup:stack", "", " x"} {
		network("Tags", func(t *tasks.VPC) { t.Tags = map[string]string{key: "x"} })
	}
	network("Tags", func(t *tasks.VPC) {
		t.Tags = map[string]string{}
		for i := range 51 {
			t.Tags[fmt.Sprint(i)] = ""
		}
	})

	type tg = tasks.TargetGroup
	group := func(field string, spoil func(*tg)) {
		bad(b, field, func(name string) *tg { return tcpGroup(name, vpc) }, spoil)
	}
	group("Port", func(t *tg) { t.Port = 65536 })
	group("Port", func(t *tg) { t.Port = 0 })
	group("VPC", func(t *tg) { t.VPC = nil })
	group("Protocol", func(t *tg) { t.Protocol = "SCTP" })
	group("ProtocolVersion", func(t *tg) { t.ProtocolVersion = "GRPC" })
	group("CloudName", func(t *tg) { t.CloudName = "a_b" })
	group("HealthCheckPath", func(t *tg) { t.HealthCheckPath = "/healthz" })
	group("HealthCheckPath", func(t *tg) { t.HealthCheckProtocol, t.HealthCheckPath = "HTTP", "healthz" })
	group("HealthCheckProtocol", func(t *tg) { t.Protocol, t.HealthCheckProtocol = "HTTP", "TCP" })
	group("HealthCheckEnabled", func(t *tg) { t.HealthCheckEnabled = aws.Bool(false) })
	group("Matcher", func(t *tg) { t.Protocol, t.Matcher = "HTTP", "200,500" })
	group("Timeout", func(t *tg) { t.Interval, t.Timeout = 10*time.Second, 11*time.Second })
	group("Timeout", func(t *tg) { t.Protocol, t.Interval, t.Timeout = "HTTP", 10*time.Second, 10*time.Second })
	group("Interval", func(t *tg) { t.Interval = 10500 * time.Millisecond })
	group("Interval", func(t *tg) { t.Interval = 30 })
	group("HealthyThreshold", func(t *tg) { t.HealthyThreshold = 1 })
	group("Tags", func(t *tg) { t.Tags = map[string]string{"a": "b,c"} })
	group("Attributes", func(t *tg) { t.Attributes = map[string]string{delay: "3601"} })
	group("Attributes", func(t *tg) { t.Attributes = map[string]string{"slow_start.duration_seconds": "30"} })
	group("Attributes", func(t *tg) { t.Attributes = map[string]string{"stickiness.type": "lb_cookie"} })
	b.check(t)
}

func TestTextAsPeopleTypeItMeansTheSame(t *testing.T) {
	w, vpc := newWorld(t), mainVPC()
	w.run(vpc, &tasks.TargetGroup{
		Name: "api", VPC: vpc, Protocol: "TCP", Port: 443, TargetType: "ip", HealthCheckProtocol: "HTTP", HealthCheckPath: "/up",
		Matcher: "200,204", Attributes: map[string]string{"stickiness.enabled": "true", delay: "30"},
	})
	vpc = &tasks.VPC{Name: " main", CIDR: " 10.0.3.7/16\n"}
	fitest.CheckNoChanges(t, w.named("demo ", permissive), vpc, &tasks.TargetGroup{
		Name: "api ", VPC: vpc, Protocol: " tcp", Port: 443, TargetType: "IP", HealthCheckProtocol: "http ", HealthCheckPath: " /up ",
		Matcher: " 200 , 204", Attributes: map[string]string{" Stickiness.Enabled": "True", delay: "030 "},
	})
}

func TestMissingClientIsAnError(t *testing.T) {
	_, err := tasks.NewStack("demo", awsinterfaces.Cloud{}, fi.Options{}).Apply(t.Context(), mainVPC())
	contains(t, err, "lacks a client")
}

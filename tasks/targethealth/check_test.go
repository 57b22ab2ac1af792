package targethealth_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/tasks/targethealth"
)

type options = targethealth.Options

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("want %q in %q", want, got)
	}
}

func TestWhatIsOK(t *testing.T) {
	for name, c := range map[string]struct {
		states string
		opts   options
		why    string
	}{
		"all healthy":                    {"hhh", options{Expect: 3}, ""},
		"more than expected":             {"hhhh", options{Expect: 3}, ""},
		"one down":                       {"huh", options{}, "2 healthy, 3 needed: 10.0.0.11:80 is unhealthy (Target."},
		"an extra member is down":        {"hhhu", options{Expect: 3}, "3 healthy, 4 needed"},
		"many down":                      {"uuuuuuu", options{}, "and 2 more"},
		"draining does no harm":          {"hhhd", options{Expect: 3}, ""},
		"draining fills no seat":         {"hhd", options{Expect: 3}, "only 2 of 3"},
		"only draining":                  {"dd", options{}, "empty"},
		"at least, met":                  {"hhuuu", options{AtLeast: 2}, ""},
		"at least, missed":               {"huu", options{AtLeast: 2}, "1 healthy, 2 needed"},
		"at least, with one missing":     {"hh", options{AtLeast: 2, Expect: 3}, "only 2 of 3"},
		"majority":                       {"hhu", options{Majority: true}, ""},
		"half is no majority":            {"hhuu", options{Majority: true}, "3 needed"},
		"majority of none":               {"", options{Majority: true}, "empty"},
		"majority with one missing":      {"hh", options{Majority: true, Expect: 3}, ""},
		"missing members count as down":  {"hh", options{Majority: true, Expect: 5}, "3 needed"},
		"extra members raise a majority": {"hhuuu", options{Majority: true, Expect: 3}, "3 needed"},
	} {
		t.Run(name, func(t *testing.T) {
			onSite(t, func(t *testing.T, s *site) {
				s.fill(s.api, c.states)
				report := must(targethealth.Check(t.Context(), s.client, " "+s.api+"\n", c.opts))
				if report.OK != (c.why == "") || len(report.Groups[0].Targets) != len(c.states) {
					t.Errorf("got %+v", report)
				}
				contains(t, report.Why, c.why)
			})
		})
	}
}

func TestEveryGroupMustPassByItself(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		s.fill(s.api, "hhh")
		s.fill(s.web, "h")
		opts := options{AtLeast: 2, Also: []string{s.web, s.api}}
		report := must(targethealth.Check(t.Context(), s.client, s.api, opts))
		if report.OK || len(report.Groups) != 2 || !report.Groups[0].OK {
			t.Errorf("got %+v", report)
		}
		contains(t, report.Why, s.web+": 1 healthy, 2 needed")

		s.register(s.web, 11, true)
		must(targethealth.Wait(t.Context(), s.client, s.api, opts))

		must(s.client.DeleteTargetGroup(t.Context(), &elbv2.DeleteTargetGroupInput{TargetGroupArn: &s.idle}))
		report, err := targethealth.Check(t.Context(), s.client, s.api, options{Also: []string{s.idle}})
		if gone := (*types.TargetGroupNotFoundException)(nil); report.OK || !errors.As(err, &gone) {
			t.Errorf("with a deleted group: %+v, %v", report, err)
		}
	})
}

func TestBadInputIsNeverOK(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		s.fill(s.api, "hhh")
		for _, c := range []struct {
			client targethealth.Client
			arn    string
			opts   options
			want   string
		}{
			{nil, s.api, options{}, "client is nil"},
			{(*elbv2.Client)(nil), s.api, options{}, "client is nil"},
			{s.client, "api", options{}, `"api" is not the ARN`},
			{s.client, s.api, options{Also: []string{""}}, `"" is not the ARN`},
			{s.client, s.api, options{Expect: -1}, "Expect is negative"},
			{s.client, s.api, options{AtLeast: -1}, "AtLeast is negative"},
			{s.client, s.api, options{Interval: -1}, "Interval is negative"},
			{s.client, s.api, options{ReadTimeout: -1}, "ReadTimeout is negative"},
			{s.client, s.api, options{Timeout: -1}, ".Timeout is negative"},
			{s.client, s.api, options{AtLeast: 3, Expect: 2}, "above Options.Expect"},
			{s.client, s.api, options{AtLeast: 1, Majority: true}, "keep one"},
		} {
			checked, checkErr := targethealth.Check(t.Context(), c.client, c.arn, c.opts)
			waited, waitErr := targethealth.Wait(t.Context(), c.client, c.arn, c.opts)
			if checked.OK || waited.OK || checkErr == nil || waitErr == nil {
				t.Fatalf("%s: got %v and %v", c.want, checkErr, waitErr)
			}
			contains(t, checkErr.Error(), c.want)
			contains(t, probe(t.Context(), t, targethealth.NewGate(c.client, c.arn, c.opts), http.StatusServiceUnavailable).Why, c.want)
		}
		contains(t, probe(t.Context(), t, new(targethealth.Gate), http.StatusServiceUnavailable).Why, "NewGate")
		if calls := s.mock.Calls(); len(calls) != 0 {
			t.Errorf("bad input reached AWS: %v", calls)
		}
	})
}

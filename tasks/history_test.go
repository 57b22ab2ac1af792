package tasks_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
)

// stacks are descriptions that differ in ways that are awkward to move between.
var stacks = map[string]func(s *site) []fi.Task{
	"network only": func(s *site) []fi.Task { return all(s.a, s.b, s.firewall) },
	"routed": func(s *site) []fi.Task {
		s.a.RouteTable, s.b.RouteTable = s.public, s.private
		return all(s.a, s.b)
	},
	"routed the other way": func(s *site) []fi.Task {
		s.nat.Subnet, s.b.RouteTable, s.a.RouteTable = s.b, s.public, s.private
		return all(s.a, s.b)
	},
	"internal": func(s *site) []fi.Task {
		s.api.Targets = ips("10.0.1.10")
		return all(s.tcp, s.images, s.rule("app", 20, s.web))
	},
	"traded": func(s *site) []fi.Task {
		s.images.Priority, s.api.Port, s.alb.SecurityGroups = 20, 9090, []*tasks.SecurityGroup{s.firewall}
		return all(s.tcp, s.images, s.rule("app", 10, s.web), with(s.http, func(t *tasks.Listener) { t.Name, t.Port = "second", 81 }))
	},
	"ports traded": func(s *site) []fi.Task {
		s.http.Port = 81
		return all(s.images, with(s.http, func(t *tasks.Listener) { t.Name, t.Port = "second", 80 }))
	},
	"public, on the gateway's address": func(s *site) []fi.Task {
		s.nlb.Scheme, s.alb.Scheme = "internet-facing", "internet-facing"
		s.nlb.SubnetMappings = []tasks.SubnetMapping{{Subnet: s.a, ElasticIP: s.address}}
		return all(s.tcp, s.images, s.gateway)
	},
	"dualstack": func(s *site) []fi.Task {
		s.dualstack()
		s.nlb.IPAddressType, s.alb.IPAddressType, s.api.IPAddressType = "dualstack", "dualstack", "ipv6"
		byFamily := &tasks.ListenerRule{
			Name: "four", Listener: s.tcp, Priority: 1, Conditions: tasks.Conditions{SourceIPType: "ipv4"}, Action: tasks.Forward(s.group("four", "TCP")),
		}
		return all(byFamily, s.http)
	},
	"blocks traded": func(s *site) []fi.Task {
		s.a.CIDR, s.b.CIDR = s.b.CIDR, s.a.CIDR
		return all(s.tcp, s.images, s.private, s.gateway)
	},
	"extra block": func(s *site) []fi.Task {
		s.vpc.AdditionalCIDRs, s.b.CIDR = []string{"10.1.0.0/16"}, "10.1.0.0/24"
		return all(s.tcp, s.http)
	},
	"another VPC, fixed names": func(s *site) []fi.Task {
		s.vpc.CIDR, s.api.CloudName, s.nlb.CloudName, s.firewall.CloudName = "10.0.0.0/17", "api", "nlb", "web"
		s.nlb.SecurityGroups = []*tasks.SecurityGroup{s.firewall}
		s.firewall.Ingress = []tasks.SecurityGroupRule{{Protocol: "all", Group: s.firewall}}
		return all(s.tcp, s.private, s.gateway)
	},
	"chained": func(s *site) []fi.Task {
		s.api.TargetType, s.api.Port, s.api.Targets = "alb", 80, []tasks.Target{{LoadBalancer: s.alb}}
		return all(s.tcp, s.http)
	},
}

func TestEveryMoveEndsAsAFreshApplyDoes(t *testing.T) {
	for to, second := range stacks {
		t.Run("to "+to, func(t *testing.T) {
			t.Parallel()
			want := undisturbed(t, second(newSite())...)
			for from, first := range stacks {
				t.Run("from "+from, func(t *testing.T) {
					bubble(t, cloudmock.Options{Settle: 20 * time.Second}, func(t *testing.T, w *world) {
						w.run(first(newSite())...)
						w.run(second(newSite())...)
						sameCloud(t, w.cloud().String(), want)
						w.destroy()
						equal(t, "resources left", len(w.cloud()), 0)
					})
				})
			}
		})
	}
}

func sameCloud(t testing.TB, got, want string) {
	t.Helper()
	if diff := difference(got, want); diff != "" {
		t.Error(diff)
	}
}

// difference returns the lines in which two clouds differ, or "".
func difference(got, want string) string {
	if got == want {
		return ""
	}
	have, wanted := strings.Split(got, "\n"), strings.Split(want, "\n")
	only := func(lines, others []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) }), "\n")
	}
	return fmt.Sprintf("the cloud has %d resources and should have %d; it has\n%s\nin place of\n%s", len(have), len(wanted), only(have, wanted), only(wanted, have))
}

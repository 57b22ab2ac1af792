package cli

import (
	"testing"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
)

func TestNamesStayTextInGraphs(t *testing.T) {
	w := newWorld(t, cloudmock.Options{}, vpc("a\"] <b>&#9;`\\N\n", first))
	w.run("graph", 0, `  n0["VPC/a#34;#93; #60;b#62;#38;#35;9#59;#96;#92;N"]`+"\n")
	w.run("graph --format DOT", 0, "  n0 [label=\"VPC/a\\\"] <b>&amp;#9;`\\\\N\"];\n")
}

func TestGraphHasEachReferenceOnce(t *testing.T) {
	a, b := &tasks.SecurityGroup{Name: "a"}, &tasks.SecurityGroup{Name: "b"}
	a.Ingress, a.Egress = []tasks.SecurityGroupRule{{Group: b}}, []tasks.SecurityGroupRule{{Group: b}}
	b.Ingress = []tasks.SecurityGroupRule{{Group: a}}
	w := newWorld(t, cloudmock.Options{}, a, b)
	w.run("graph --format dot", 0, "\"];\n  n0 -> n1;\n  n1 -> n0;\n}\n")
	if calls := w.mock.Calls(); len(calls) > 0 {
		t.Errorf("%d calls were made", len(calls))
	}

	w.desired = []fi.Task{b}
	w.run("graph", 1, "SecurityGroup/b: Ingress refers to SecurityGroup/a, which is not in the list")
	w.desired = []fi.Task{a, (*tasks.VPC)(nil)}
	w.run("graph", 1, "task 2 of 2 is nil")
}

package names

import "testing"

// These names are a stored format: if one changes, users' resources are replaced.
func TestDerive(t *testing.T) {
	for _, c := range []struct {
		stack, task string
		parts       []string
		want        string
	}{
		{"demo", "api", nil, "demo-api-fklz5gnaz52"},
		{"demo", "api", []string{"TCP", "443"}, "demo-api-fklnlknn6cl"},
		{"Prod.Cluster.example.com", "api", nil, "prod-cluster-exa-api-wblngwjnieu"},
		{"production", "a very long task name", nil, "product-a-very-long-voh5x2z5skk"},
		{"internal", "lb", nil, "xinternal-lb-hpwh33ea64c"},
		{"sg", "web", nil, "xsg-web-ramrycc46vw"},
		{"日本", "語", nil, "x-z4vpud7lejh"},
	} {
		got := Derive(c.stack, c.task, c.parts...)
		if got != c.want || len(got) > 32 {
			t.Errorf("Derive(%q, %q, %q) = %q, want %q", c.stack, c.task, c.parts, got, c.want)
		}
		if !Recognizer(c.stack)(got) || Recognizer("another")(got) || Recognizer(c.stack)("short") {
			t.Errorf("%q is not told from other stacks' names", got)
		}
	}
}

package fi

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/trueup/trueup/internal/ledger"
	"github.com/trueup/trueup/internal/names"
	"github.com/trueup/trueup/internal/values"
)

// comparison is how a resource differs from its task.
type comparison struct {
	desired  Task // the task, completed with what it leaves as it is
	diffs    []difference
	ledgers  map[*field]ledger.Ledger
	warnings []string

	labels   map[string]string
	defaults map[*field]map[string]string
}

// difference is a Diff and its field, which is nil if only the engine's own tags differ.
type difference struct {
	field *field
	Diff
}

func compareKeys(a, b Diff) int {
	return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Old, b.Old), cmp.Compare(a.New, b.New))
}

func (c *comparison) public() []Diff {
	var diffs []Diff
	for _, d := range c.diffs {
		diffs = append(diffs, d.Diff)
	}
	return diffs
}

func (c *comparison) touches(fields []*field) bool {
	return slices.ContainsFunc(c.diffs, func(d difference) bool { return slices.Contains(fields, d.field) })
}

// show prints a value for people: references to the stack's own tasks go by name.
func (c *comparison) show(f *field, v reflect.Value) string {
	p := f.printer
	p.Ref = func(id string) string { return cmp.Or(c.labels[id], values.Line(id)) }
	return p.Print(v)
}

// compares reports whether the task has a say in the field.
func (n *node) compares(f *field) bool {
	return !n.ignored[f.name] && (!n.shared || n.stated[f])
}

// begin starts a comparison with o, or with nothing if o is nil.
func (r *run) begin(n *node, o *object) *comparison {
	c := &comparison{desired: shallowCopy(n.want), labels: r.labels}
	if o != nil {
		for _, f := range n.kind.compared {
			if !n.compares(f) {
				f.of(c.desired).Set(f.of(o.state))
			}
			for _, part := range f.parts {
				if n.ignored[f.name+"."+part.name] {
					part.keep(o.state, c.desired)
				}
			}
		}
	}
	if f := n.kind.cloudName; f != nil && n.givenName == "" {
		if o != nil && (o.id == n.givenID || !n.compares(f)) {
			f.of(c.desired).Set(f.of(o.state))
		} else if !n.invalid {
			f.of(c.desired).SetString(names.Derive(r.name, n.ref.Name, n.kind.nameParts(c.desired)...))
		}
	}
	return c
}

// differs compares one plain field. alias, if not nil, says which IDs stand for others.
func (c *comparison) differs(f *field, o *object, alias func(string) string) bool {
	p := f.printer
	p.Ref = alias
	return !p.Equal(f.of(o.state), f.of(c.desired)) && (f.same == nil || !f.same(o.state, c.desired))
}

func (c *comparison) replaces(f *field, o *object) bool {
	return f.rule == RuleReplace || f.replaceIf != nil && f.replaceIf(o.state, c.desired)
}

func (c *comparison) add(f *field, o *object) {
	c.diffs = append(c.diffs, difference{f, Diff{
		Field: f.name, Old: c.show(f, f.of(o.state)), New: c.show(f, f.of(c.desired)), Replaces: c.replaces(f, o),
	}})
}

// misfits returns the differences that keep o from being the task's resource.
func (r *run) misfits(n *node, o *object, alias func(string) string) []Diff {
	c := r.begin(n, o)
	derived := n.kind.cloudName
	if n.givenName != "" {
		derived = nil
	}
	for _, f := range n.kind.compared {
		if f != derived && (f.rule == RuleReplace || f.replaceIf != nil) && c.differs(f, o, alias) && c.replaces(f, o) {
			c.add(f, o)
		}
	}
	// A derived name follows from the other fields, so it is worth a mention only if they agree.
	if derived != nil && alias == nil && len(c.diffs) == 0 && !n.invalid && c.differs(derived, o, nil) {
		c.add(derived, o)
	}
	if o.status == StatusFailed {
		c.diffs = append(c.diffs, difference{Diff: statusDiff(o)})
	}
	return c.public()
}

func statusDiff(o *object) Diff {
	return Diff{Field: "status", Old: o.status.String(), New: StatusReady.String(), Note: o.reason, Replaces: o.status == StatusFailed}
}

// compare returns how the node's current resource differs in the fields of the given phases.
func (r *run) compare(n *node, phases ...phase) *comparison {
	o := n.current
	c := r.begin(n, o)
	c.ledgers, c.defaults = map[*field]ledger.Ledger{}, map[*field]map[string]string{}
	for _, f := range n.kind.compared {
		switch {
		case !n.compares(f) || !slices.Contains(phases, f.phase):
		case f.collection != nil:
			c.merge(n, f, o)
		case c.differs(f, o, nil):
			c.add(f, o)
		}
	}
	if n.manages() && slices.Contains(phases, phaseMain) {
		want := r.ownership(n)
		for _, key := range []string{tagStack, tagTask, tagDrain} {
			if have := o.tags[key]; have != want[key] {
				c.diffs = append(c.diffs, difference{Diff: Diff{Field: "Tags", Key: key, Old: quoteSet(have), New: quoteSet(want[key])}})
			}
		}
	}
	return c
}

func quoteSet(text string) string {
	if text == "" {
		return ""
	}
	return values.Quote(text)
}

// creation lists the fields of a resource that is yet to be made.
func (r *run) creation(n *node) *comparison {
	c := r.begin(n, nil)
	for _, f := range n.kind.compared {
		v := f.of(c.desired)
		switch before := len(c.diffs); {
		case values.Empty(v):
		case f.collection != nil:
			for key, value := range f.collection.entries(v) {
				c.addEntry(f, key, reflect.Value{}, value, "")
			}
			slices.SortFunc(c.diffs[before:], func(a, b difference) int { return compareKeys(a.Diff, b.Diff) })
		case f == n.kind.cloudName && n.givenName == "" && slices.ContainsFunc(n.kind.nameParts(c.desired), isPlaceholder):
		default:
			c.diffs = append(c.diffs, difference{f, Diff{Field: f.name, New: c.show(f, v)}})
		}
	}
	return c
}

func isPlaceholder(id string) bool { return strings.HasPrefix(id, placeholderPrefix) }

var placeholders = regexp.MustCompile(regexp.QuoteMeta(placeholderPrefix) + `([^)]*)\)`)

// unplace words the placeholders in a message as the tasks that they stand for.
func unplace(text string) string { return placeholders.ReplaceAllString(text, "$1") }

package fi

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trueup/trueup/internal/graph"
	"github.com/trueup/trueup/internal/values"
)

// node is one task within a run.
type node struct {
	kind *Kind
	ref  TaskRef
	want Task // the run's own copy; its ID is filled in once it is known

	lifecycle     Lifecycle
	shared, adopt bool
	givenID       string
	givenName     string
	ignored       map[string]bool
	stated        map[*field]bool // the fields that a shared task sets; the cloud supplies the rest

	deps     [2][]*node // by phase
	parent   *node
	referred bool
	invalid  bool

	forced string // why it must be replaced although it matches
	denied error  // the refused read that hides its state
	match         // what planning made of it
	written
}

// writes reports whether the lifecycle lets the engine change anything.
func (n *node) writes() bool {
	return n.denied == nil && (n.lifecycle == LifecycleSync || n.tolerant())
}

func (n *node) tolerant() bool { return n.lifecycle == LifecycleWarnIfInsufficientAccess }

// manages reports whether the resource is the stack's to create, change and replace.
func (n *node) manages() bool { return n.writes() && !n.shared }

// placeholder stands in for the ID until the resource exists. It differs from every other ID.
func (n *node) placeholder() string { return placeholderPrefix + n.ref.String() + ")" }

const placeholderPrefix = "(new "

func isNil(t Task) bool {
	v := reflect.ValueOf(t)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

func shallowCopy(t Task) Task {
	v := reflect.ValueOf(t).Elem()
	out := reflect.New(v.Type())
	out.Elem().Set(v)
	return out.Interface().(Task)
}

func refOf(t Task) TaskRef {
	typ := reflect.TypeOf(t)
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	return TaskRef{Kind: typ.Name(), Name: strings.TrimSpace(t.TaskName())}
}

// copyTasks returns deep copies of the usable tasks, which refer to each other as the originals do.
func (s *Stack) copyTasks(tasks []Task) (out []Task, errs []error) {
	copies := make(map[Task]Task, len(tasks))
	listed := make(map[TaskRef]bool, len(tasks))
	for i, t := range tasks {
		switch {
		case isNil(t):
			errs = append(errs, graphError(nil, "task %d of %d is nil; leave it out of the list", i+1, len(tasks)))
		case s.byType[reflect.TypeOf(t)] == nil:
			errs = append(errs, graphError([]TaskRef{refOf(t)}, "%v is a %T, which the stack does not know; pass its Kind to NewStack", refOf(t), t))
		default:
			ref := refOf(t)
			if listed[ref] && ref.Name != "" {
				errs = append(errs, graphError([]TaskRef{ref}, "duplicate task %v; list each task once, under a name of its own", ref))
			}
			listed[ref] = true
			if copies[t] == nil {
				copies[t] = shallowCopy(t)
				out = append(out, copies[t])
			}
		}
	}
	for _, t := range out {
		for _, f := range s.byType[reflect.TypeOf(t)].all {
			if values.HasNilRef(f.of(t)) {
				errs = append(errs, graphError([]TaskRef{refOf(t)}, "%v: %s holds a nil task; leave it out", refOf(t), f.name))
			}
			f.of(t).Set(values.Copy(f.of(t), func(target Task) Task {
				if isNil(target) || reflect.TypeOf(target).Kind() != reflect.Pointer {
					errs = append(errs, graphError([]TaskRef{refOf(t)}, "%v: %s does not point to a task", refOf(t), f.name))
					return target
				}
				if copies[target] != nil {
					return copies[target]
				}
				fix := "add it"
				if listed[refOf(target)] {
					fix = "the list holds another task of that name, so point to that one"
				}
				errs = append(errs, graphError([]TaskRef{refOf(t), refOf(target)},
					"%v: %s refers to %v, which is not in the list of tasks; %s", refOf(t), f.name, refOf(target), fix))
				return shallowCopy(target)
			}))
		}
	}
	return out, errs
}

// describe turns the request's tasks into checked nodes, without a call to the cloud.
func (r *run) describe() error {
	if len(r.tasks) == 0 && !r.destroy {
		return errors.Join(r.err, graphError(nil, "the list of tasks is empty; to delete everything, call Destroy"))
	}
	tasks, errs := r.copyTasks(r.tasks)
	nodes := r.link(tasks)
	for _, component := range graph.Components(nodes, func(n *node) []*node { return n.deps[phaseMain] }) {
		if n := component[0]; len(component) > 1 || slices.Contains(n.deps[phaseMain], n) {
			errs = append(errs, cycleError(component))
		}
		r.nodes = append(r.nodes, component...)
	}
	r.byRef = make(map[TaskRef]*node, len(nodes))
	for _, n := range r.nodes {
		errs = append(errs, n.prepare()...)
		r.byRef[n.ref] = n
	}
	for _, n := range r.nodes {
		errs = append(errs, n.checkCollections()...)
	}
	errs = append(errs, r.checkRivals()...)
	return errors.Join(r.err, errors.Join(errs...))
}

// link makes a node of each task and connects those that refer to each other.
func (r *run) link(tasks []Task) []*node {
	nodes := make([]*node, len(tasks))
	byTask := make(map[Task]*node, len(tasks))
	for i, t := range tasks {
		nodes[i] = &node{kind: r.byType[reflect.TypeOf(t)], ref: refOf(t), want: t}
		byTask[t] = nodes[i]
	}
	for _, n := range nodes {
		for _, f := range n.kind.all {
			values.Refs(f.of(n.want), func(target Task) {
				if reflect.TypeOf(target).Kind() != reflect.Pointer || byTask[target] == nil {
					n.invalid = true
					return
				}
				dep := byTask[target]
				dep.referred = true
				n.deps[f.phase] = append(n.deps[f.phase], dep)
				if f == n.kind.parent {
					n.parent = dep
				}
			})
		}
	}
	return nodes
}

func cycleError(cycle []*node) error {
	refs := make([]TaskRef, len(cycle))
	for i, n := range cycle {
		refs[i] = n.ref
	}
	return graphError(refs, "dependency cycle among %s; remove one of the references", joinRefs(refs))
}

func joinRefs(refs []TaskRef) string {
	texts := make([]string, len(refs))
	for i, ref := range refs {
		texts[i] = ref.String()
	}
	return strings.Join(texts, ", ")
}

// prepare reads the standard fields and has the kind clean and check the rest.
func (n *node) prepare() []error {
	k, p := n.kind, &Problems{task: n.ref}
	k.standard["Name"].of(n.want).SetString(n.ref.Name)
	k.setID(n.want, strings.TrimSpace(standardValue[string](k.schema, n.want, "ID")))
	n.lifecycle = standardValue[Lifecycle](k.schema, n.want, "Lifecycle")
	n.shared = standardValue[bool](k.schema, n.want, "Shared")
	n.adopt = standardValue[bool](k.schema, n.want, "Adopt")
	if n.shared || n.lifecycle == LifecycleIgnore {
		n.stated = map[*field]bool{}
		for _, f := range k.compared {
			n.stated[f] = !values.Empty(f.of(n.want))
		}
	}
	n.runPrepare(p)
	if n.lifecycle == LifecycleIgnore {
		p.errs, n.invalid = nil, true // it may be no more than a name
		n.leaveToCloud()
	}
	n.givenID = standardValue[string](k.schema, n.want, "ID")
	if k.cloudName != nil {
		n.givenName = k.cloudName.of(n.want).String()
	}
	k.setID(n.want, n.placeholder())
	n.checkIdentity(p)
	n.checkIgnored(p)
	n.checkTags(p)
	n.invalid = n.invalid || len(p.errs) > 0
	return p.errs
}

// leaveToCloud takes back the defaults of an ignored task, which say nothing about its resource.
// The tasks that refer to it see the resource's own fields once it is found.
func (n *node) leaveToCloud() {
	for f, stated := range n.stated {
		if !stated {
			f.of(n.want).SetZero()
		}
		n.stated[f] = false
	}
}

func (n *node) runPrepare(p *Problems) {
	defer func() {
		if cause := recover(); cause != nil {
			p.errs = append(p.errs, taskError(n.ref, "preparing", fmt.Errorf("panic: %v", cause)))
		}
	}()
	n.kind.prepare(n.want, p)
}

const nameFix = "use 1 to 128 letters, digits, spaces and _ . : / = + - @"

// checkName returns why a name cannot be the value of a tag, or "".
func checkName(name string) string {
	allowed := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune(" _.:/=+-@", r)
	}
	switch {
	case name == "":
		return "is empty"
	case utf8.RuneCountInString(name) > 128:
		return "is too long"
	case strings.ContainsFunc(name, func(r rune) bool { return !allowed(r) }):
		return fmt.Sprintf("%q has a character that a tag cannot hold", name)
	}
	return ""
}

func (n *node) checkIdentity(p *Problems) {
	if problem := checkName(n.ref.Name); problem != "" {
		p.Add("Name", problem, nameFix)
	}
	if n.lifecycle < LifecycleSync || n.lifecycle > LifecycleExistsAndWarnIfChanges {
		p.Add("Lifecycle", fmt.Sprintf("%v is not a lifecycle", n.lifecycle), "use one of the fi.Lifecycle constants")
	}
	switch {
	case n.shared && n.adopt:
		p.Add("Adopt", "a resource cannot be both shared and adopted", "unset Shared or Adopt")
	case n.adopt && n.givenID == "":
		p.Add("ID", "Adopt is set but no resource is named", "set the ID of the resource to take over")
	case n.shared && n.givenID == "" && n.givenName == "" && n.lifecycle != LifecycleIgnore:
		fix := "set its ID"
		if n.kind.cloudName != nil {
			fix += " or " + n.kind.cloudName.name
		}
		p.Add("ID", "Shared is set but no resource is named", fix)
	}
}

func (n *node) checkIgnored(p *Problems) {
	for _, entry := range standardValue[[]string](n.kind.schema, n.want, "IgnoreFields") {
		path, ok := n.kind.resolvePath(entry)
		if !ok {
			p.Add("IgnoreFields", fmt.Sprintf("%q names nothing that is compared", entry), "use one of "+n.kind.paths())
			continue
		}
		if n.ignored == nil {
			n.ignored = map[string]bool{}
		}
		n.ignored[path] = true
	}
}

// resolvePath returns the exact spelling of an entry of IgnoreFields.
func (s *schema) resolvePath(entry string) (string, bool) {
	name, rest, dotted := strings.Cut(strings.TrimSpace(entry), ".")
	for _, f := range s.compared {
		if !strings.EqualFold(f.name, name) {
			continue
		}
		if !dotted {
			return f.name, true
		}
		for _, part := range f.parts {
			if strings.EqualFold(part.name, rest) {
				return f.name + "." + part.name, true
			}
		}
		return f.name + "." + rest, f.collection != nil && rest != ""
	}
	return "", false
}

func (s *schema) paths() string {
	var paths []string
	for _, f := range s.compared {
		paths = append(paths, f.name)
		for _, part := range f.parts {
			paths = append(paths, f.name+"."+part.name)
		}
	}
	return strings.Join(paths, ", ")
}

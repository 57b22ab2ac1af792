// Package iampolicy writes the IAM policy that a stack needs. It makes no call.
//
//	doc, err := iampolicy.ForApply("demo", opts, desired...)
//	text, err := json.MarshalIndent(doc, "", "  ")
//
// Give it the name, options and tasks that the stack gets. A policy covers every change to tasks of the same
// types, since drift can call for any of their updates. It has not been tried on an AWS account;
// docs/permissions.md says what rests on which source.
//
// # Deleting
//
// Without AllowReplace or Prune, no resource can be deleted. That includes the twin that two applies at once
// can leave, which the engine removes under any options: such an apply reports the denied call until it
// is run with a policy for AllowReplace. Deletions are limited to resources with the stack's ownership tag.
//
// # Task types of your own
//
// A type that is not in package tasks is an error. Leave such tasks out, and append a [Statement] with their
// actions to the [Document].
package iampolicy

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/trueup/trueup/fi"
)

// A Document is an IAM policy. Its JSON encoding is what IAM takes.
type Document struct {
	// Version is that of the policy language.
	Version string
	// Statement is in a stable order. How actions are spread over statements may change between releases.
	Statement []Statement
}

// A Statement is one element of a policy, with IAM's own names for its parts.
type Statement struct {
	Sid      string `json:",omitempty"`
	Effect   string
	Action   []string
	Resource []string
	// Condition holds values by operator and key.
	Condition map[string]map[string][]string `json:",omitempty"`
}

// ForPlan returns the policy for [fi.Stack.Plan]. It allows only reads.
func ForPlan(stack string, opts fi.Options, desired ...fi.Task) (*Document, error) {
	return forTasks(stack, opts, desired, false)
}

// ForApply returns the policy for [fi.Stack.Apply], which includes that for planning.
func ForApply(stack string, opts fi.Options, desired ...fi.Task) (*Document, error) {
	return forTasks(stack, opts, desired, true)
}

// ForDestroy returns the policy for [fi.Stack.Destroy] and [fi.Stack.PlanDestroy]. They search for every
// type, whatever the tasks were. It allows no create.
func ForDestroy(stack string) (*Document, error) {
	b, err := newBuilder(stack, true)
	if err != nil {
		return nil, err
	}
	b.prune()
	return b.document(), nil
}

func forTasks(stack string, opts fi.Options, desired []fi.Task, write bool) (*Document, error) {
	b, err := newBuilder(stack, write)
	errs := []error{err}
	if len(desired) == 0 {
		errs = append(errs, errors.New("the task list is empty; list the stack's tasks, or use ForDestroy"))
	}
	for i, t := range desired {
		use, err := usageOf(t)
		if err == nil {
			err = b.task(use, opts)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("task %d of the list: %w", i+1, err))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	if opts.Prune {
		b.prune()
	}
	return b.document(), nil
}

// usage is what decides the permissions of a task.
type usage struct {
	*kind
	ref           fi.TaskRef
	lifecycle     fi.Lifecycle
	id, cloudName string
	shared, adopt bool
	tags          map[string]string
}

func usageOf(t fi.Task) (usage, error) {
	v := reflect.ValueOf(t)
	if t == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return usage{}, errors.New("it is nil; remove it")
	}
	i := slices.IndexFunc(kinds, func(k *kind) bool { return k.typ == v.Type() })
	if i < 0 {
		return usage{}, fmt.Errorf("the actions of %T are not known; leave it out, and append a Statement for it to the Document", t)
	}
	v = v.Elem()
	use := usage{
		kind: kinds[i], ref: fi.TaskRef{Kind: v.Type().Name(), Name: t.TaskName()},
		lifecycle: field[fi.Lifecycle](v, "Lifecycle"), tags: field[map[string]string](v, "Tags"),
		id: strings.TrimSpace(field[string](v, "ID")), cloudName: strings.TrimSpace(field[string](v, "CloudName")),
		shared: field[bool](v, "Shared"), adopt: field[bool](v, "Adopt"),
	}
	if use.lifecycle < fi.LifecycleSync || use.lifecycle > fi.LifecycleExistsAndWarnIfChanges {
		return usage{}, fmt.Errorf("%v: Lifecycle: %v is not known; use one of the constants in fi", use.ref, use.lifecycle)
	}
	return use, nil
}

// field returns one of the fields that task types have in common, or zero if this type lacks it.
func field[T any](task reflect.Value, name string) (value T) {
	if f := task.FieldByName(name); f.IsValid() {
		value, _ = f.Interface().(T)
	}
	return value
}

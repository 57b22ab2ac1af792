package fitest

import (
	"context"
	"fmt"
	"testing"

	"github.com/trueup/trueup/fi"
)

// RunTasks applies the tasks and then checks that the next plan is empty. It stops the test if either fails.
func RunTasks(t testing.TB, stack *fi.Stack, tasks ...fi.Task) *fi.Result {
	t.Helper()
	result, err := stack.Apply(t.Context(), tasks...)
	if err != nil {
		t.Fatalf("applying stack %s: %v", stack.Name(), err)
		return result
	}
	CheckNoChanges(t, stack, tasks...)
	return result
}

// CheckNoChanges stops the test, and prints the diff, unless the cloud already matches the tasks.
func CheckNoChanges(t testing.TB, stack *fi.Stack, tasks ...fi.Task) {
	t.Helper()
	if err := noChanges(t.Context(), stack, tasks); err != nil {
		t.Fatalf("%v", err)
	}
}

func noChanges(ctx context.Context, stack *fi.Stack, tasks []fi.Task) error {
	plan, err := stack.Plan(ctx, tasks...)
	switch {
	case err != nil && plan == nil:
		return fmt.Errorf("planning stack %s: %w", stack.Name(), err)
	case err != nil:
		return fmt.Errorf("stack %s should have no changes, but its plan is:\n%v%w", stack.Name(), plan, err)
	case !plan.Empty():
		return fmt.Errorf("stack %s should have no changes, but its plan is:\n%v", stack.Name(), plan)
	}
	return nil
}

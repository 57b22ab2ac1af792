package fitest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trueup/trueup/fi"
)

// recorder keeps the failure that would have stopped a test.
type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Fatalf(format string, args ...any) { r.failure = fmt.Sprintf(format, args...) }

func TestRunTasksAndCheckNoChanges(t *testing.T) {
	store := &diskStore{disks: map[string]*storedDisk{}}
	stack := fi.NewStack("test", fi.Options{}, store.kind(t))
	task := &disk{Name: "data", Zone: "a", Size: 20}
	if id := RunTasks(t, stack, task).ID(task); store.disks[id] == nil || store.disks[id].size != 20 {
		t.Fatalf("the store has no disk %q of size 20", id)
	}

	runTasks := func(t testing.TB, stack *fi.Stack, tasks ...fi.Task) { RunTasks(t, stack, tasks...) }
	for _, tc := range []struct {
		check func(testing.TB, *fi.Stack, ...fi.Task)
		task  *disk
		want  string
	}{
		{CheckNoChanges, &disk{Name: "data", Zone: "a", Size: 30}, "~ Size: 20 -> 30"},
		{CheckNoChanges, &disk{Name: "data", Zone: "b", Size: 20}, "# forces replacement"},
		{CheckNoChanges, &disk{Name: "data"}, "Zone: is empty"},
		{runTasks, &disk{Name: "data", Zone: "b"}, "set AllowReplace"},
	} {
		r := &recorder{TB: t}
		if tc.check(r, stack, tc.task); !strings.Contains(r.failure, tc.want) {
			t.Errorf("for %+v the failure is %q, want it to contain %q", tc.task, r.failure, tc.want)
		}
	}
}

package values

import (
	"net/netip"
	"reflect"
	"testing"
	"time"
)

type task struct{ ID string }

func (t *task) TaskName() string { return t.ID }

type nested struct {
	List []string
	Refs map[string]*task
	Next *int
}

func TestPrint(t *testing.T) {
	for _, c := range []struct {
		value any
		want  string
	}{
		{"", ""}, {0, "0"}, {false, "false"}, {"a\x1b b", `"a\x1b b"`}, {time.Minute, "1m0s"},
		{netip.MustParsePrefix("10.0.0.0/8"), "10.0.0.0/8"},
		{[]string{"b", "a", "b"}, "[a, b]"}, {[]string{"a, b"}, `["a, b"]`},
		{nested{}, ""}, {nested{List: []string{}}, ""}, {&nested{List: []string{}}, "{}"},
		{nested{Refs: map[string]*task{"k": {"id"}}, Next: new(int)}, "{Refs: {k: id}, Next: 0}"},
	} {
		if got := (Printer{}).Print(reflect.ValueOf(c.value)); got != c.want {
			t.Errorf("%#v prints as %s, want %s", c.value, got, c.want)
		}
	}
	if (Printer{Ordered: true}).Equal(reflect.ValueOf([]int{1, 2}), reflect.ValueOf([]int{2, 1})) {
		t.Error("Ordered ignores the order")
	}
	if got := Line("a\n\x1b[0m é"); got != `a\n\x1b[0m é` {
		t.Errorf("Line = %s", got)
	}
}

func TestCopySharesNothingAndSwapsReferences(t *testing.T) {
	original := nested{[]string{"a"}, map[string]*task{"k": {"old"}}, new(int)}
	v := Copy(reflect.ValueOf(original), func(Task) Task { return &task{"new"} })
	var ids string
	Refs(v, func(ref Task) { ids += ID(ref) })
	copied := v.Interface().(nested)
	copied.List[0], *copied.Next = "b", 1
	if ids != "new" || original.List[0] != "a" || *original.Next != 0 || original.Refs["k"].ID != "old" {
		t.Errorf("the copy refers to %q, and the original is %v", ids, original)
	}
}

func TestCheck(t *testing.T) {
	type loop struct{ Next *loop }
	for _, bad := range []any{loop{}, func() {}, []any{}, struct{ hidden int }{1}} {
		if Check(reflect.TypeOf(bad)) == nil {
			t.Errorf("%T is accepted", bad)
		}
	}
	if err := Check(reflect.TypeFor[nested]()); err != nil {
		t.Error(err)
	}
}

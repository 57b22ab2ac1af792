package core

import (
	"reflect"
	"testing"
	"testing/synctest"
	"time"
)

func TestNestedMembersCanBeModelledInPart(t *testing.T) {
	type action struct{ Type, Secret *string }
	type input struct {
		Actions []action
		Whole   *action
		Other   *string
	}
	m, set := newMembers(reflect.TypeFor[input](), []string{"Actions.Type", "Whole"}), new(string)
	for want, in := range map[string]input{
		"":               {Actions: []action{{Type: set}}, Whole: &action{Secret: set}},
		"Actions.Secret": {Actions: []action{{Type: set}, {Secret: set}}},
		"Other":          {Other: set},
	} {
		if got := m.firstUnlisted(reflect.ValueOf(in)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTransitionFollowsTheClockOfTheRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := NewRegion("1", "us-east-1", Settings{Settle: 2 * time.Second, Lag: time.Second})
		var state Transition[string]
		_ = r.DB.Update(func() error { state = Settling(r, "pending", "available"); return nil })
		for second, want := range []string{"pending", "pending", "pending", "available"} {
			_ = r.DB.View(r.Lag, func() error {
				if got := state.State(r); got != want {
					t.Errorf("after %d s: got %s, want %s", second, got, want)
				}
				return nil
			})
			time.Sleep(time.Second)
		}
	})
}

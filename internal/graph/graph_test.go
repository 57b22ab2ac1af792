package graph

import (
	"fmt"
	"testing"
)

func TestComponentsAndReach(t *testing.T) {
	edges := map[int][]int{1: {2, 5}, 2: {3}, 3: {2, 4}, 5: {4}, 6: {6}}
	next := func(n int) []int { return edges[n] }
	if got := fmt.Sprint(Components([]int{1, 2, 3, 4, 5, 6}, next)); got != "[[4] [2 3] [5] [1] [6]]" {
		t.Errorf("Components = %s", got)
	}
	if got := fmt.Sprint(Reach([]int{3, 3}, next)); got != "[3 2 4]" {
		t.Errorf("Reach = %s", got)
	}
}

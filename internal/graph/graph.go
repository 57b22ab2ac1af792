// Package graph orders directed graphs and finds their cycles.
package graph

import "slices"

// Components returns the strongly connected components of a graph, each after all that it depends on.
// A component of several nodes is a cycle. It takes time linear in the size of the graph (Tarjan).
func Components[N comparable](nodes []N, dependencies func(N) []N) [][]N {
	const placed = int(^uint(0) >> 1)
	var (
		out   [][]N
		stack []N
		index = make(map[N]int, len(nodes))
		visit func(N) int
	)
	visit = func(n N) int {
		own, base := len(index), len(stack)
		index[n] = own
		stack = append(stack, n)
		low := own
		for _, dep := range dependencies(n) {
			reach, seen := index[dep]
			if !seen {
				reach = visit(dep)
			}
			low = min(low, reach)
		}
		if low == own {
			component := slices.Clone(stack[base:])
			stack = stack[:base]
			for _, member := range component {
				index[member] = placed
			}
			out = append(out, component)
		}
		return low
	}
	for _, n := range nodes {
		if _, seen := index[n]; !seen {
			visit(n)
		}
	}
	return out
}

// Reach returns the nodes that can be reached from the starts, the starts included, in the order found.
func Reach[N comparable](starts []N, next func(N) []N) []N {
	var out []N
	seen := map[N]bool{}
	add := func(nodes []N) {
		for _, n := range nodes {
			if !seen[n] {
				seen[n] = true
				out = append(out, n)
			}
		}
	}
	add(starts)
	for i := 0; i < len(out); i++ {
		add(next(out[i]))
	}
	return out
}

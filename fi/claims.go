package fi

import (
	"context"
	"fmt"
	"slices"
)

// claimIndex finds the holders of claims that conflict with a given one.
type claimIndex[H comparable] map[string][]heldClaim[H]

type heldClaim[H comparable] struct {
	Claim
	holder H
}

func (x claimIndex[H]) add(holder H, claims []Claim) {
	for _, c := range claims {
		x[c.Key] = append(x[c.Key], heldClaim[H]{c, holder})
	}
}

func (x claimIndex[H]) rivals(c Claim, self H) []H {
	var holders []H
	for _, held := range x[c.Key] {
		if held.holder != self && c.conflicts(held.Claim) {
			holders = append(holders, held.holder)
		}
	}
	return holders
}

func (c Claim) subject() string {
	if c.Block.IsValid() {
		return fmt.Sprintf("%v in %s", c.Block, c.Key)
	}
	return c.Key
}

// checkRivals finds tasks that ask for the same thing.
func (r *run) checkRivals() (errs []error) {
	index, named := claimIndex[*node]{}, map[string]*node{}
	for _, n := range r.nodes {
		if n.invalid || !n.manages() {
			continue
		}
		p := &Problems{task: n.ref}
		if other := named[n.givenID]; other != nil && n.givenID != "" {
			p.Add("ID", fmt.Sprintf("%v names the same resource", other.ref), "keep one of the two tasks")
		}
		named[n.givenID] = n
		claims := n.kind.claims(n.want, n.kind.relations(n.want))
		for _, c := range claims {
			if rivals := index.rivals(c, n); len(rivals) > 0 {
				p.Add(c.Field, fmt.Sprintf("%s is also claimed by %v", unplace(c.subject()), rivals[0].ref), "change one of the two tasks")
			}
		}
		if errs = append(errs, p.errs...); len(p.errs) == 0 {
			index.add(n, claims)
		}
	}
	return errs
}

// claims adds the cloud name to the claims that the kind states.
func (k *Kind) claims(t Task, relations Relations) []Claim {
	if k.cloudName == nil || k.cloudName.of(t).String() == "" ||
		slices.ContainsFunc(relations.Claims, func(c Claim) bool { return c.Field == k.cloudName.name }) {
		return relations.Claims
	}
	key := fmt.Sprintf("the %s name %q", k.name, k.cloudName.of(t).String())
	return append(slices.Clip(relations.Claims), Claim{Field: k.cloudName.name, Key: key})
}

// orderClaims makes each task wait until whoever holds what it claims has let go.
func (s *scheduler) orderClaims() {
	index := claimIndex[*object]{}
	for o := range s.objects {
		index.add(o, o.kind.claims(o.state, s.actual[o]))
	}
	exchanges := map[*Kind]*exchange{}
	for _, n := range s.nodes {
		if n.step == nil || n.shared {
			continue
		}
		main := n.jobs[phaseMain]
		if n.forced != "" && n.replaced != nil {
			main.follows(n.replaced.last, edgeHard)
		}
		for _, c := range n.kind.claims(n.planned.desired, s.desired[n]) {
			if n.current != nil && slices.Contains(n.kind.claims(n.current.state, s.actual[n.current]), c) {
				continue
			}
			for _, o := range index.rivals(c, n.current) {
				switch m := o.holder; {
				case o.doomed:
					main.follows(o.last, edgeHard)
				case m == nil || m.step == nil || !m.manages() ||
					slices.ContainsFunc(m.kind.claims(m.planned.desired, s.desired[m]), c.conflicts):
					s.refuse(s.taken(n, c, o))
				case m.kind == n.kind && n.kind.exchange != nil && n.current != nil && c.Group == "":
					s.exchangeFor(exchanges, n).join(n, m)
				default:
					main.after = append(main.after, edge{to: m.releasing(c.Field), releaser: m})
				}
			}
		}
	}
	for _, x := range exchanges {
		x.order()
	}
}

// releasing returns the job after which the task has let go of the field's old value.
func (n *node) releasing(name string) *job {
	for _, u := range n.kind.cleanups {
		if n.cleanup != nil && slices.ContainsFunc(u.fields, func(f *field) bool { return f.name == name }) {
			return n.cleanup
		}
	}
	return n.jobs[phaseMain]
}

func (s *scheduler) taken(n *node, c Claim, o *object) error {
	by, fix := o.id+", which is not this stack's", "change "+c.Field+", or use that resource with Shared or Adopt"
	if o.holder != nil {
		by, fix = o.holder.ref.String(), "change one of the two tasks"
	} else if s.owns(o) {
		by, fix = fmt.Sprintf("%s (%v), which no task describes", o.id, o.ref()), "set Prune to delete that"
	}
	return &ConflictError{Task: n.ref, ID: o.id, Problem: fmt.Sprintf("%s: %s is taken by %s", c.Field, unplace(c.subject()), by), Fix: fix}
}

// exchange is the job that moves all resources of a kind that take each other's claims.
type exchange struct {
	job     *job
	members []*node
}

func (s *scheduler) exchangeFor(exchanges map[*Kind]*exchange, n *node) *exchange {
	if exchanges[n.kind] == nil {
		x, k := &exchange{}, n.kind
		x.job = s.newJob(n.step, func(ctx context.Context) error {
			for _, member := range x.members {
				member.staleList = true
			}
			return taskError(n.ref, "exchanging places", k.writing(ctx, "Exchange", func() error { return k.exchange(ctx, x.members) }))
		})
		exchanges[k] = x
	}
	return exchanges[n.kind]
}

func (x *exchange) join(nodes ...*node) {
	for _, n := range nodes {
		if !slices.Contains(x.members, n) {
			x.members = append(x.members, n)
		}
	}
}

// order puts the exchange before its members' updates, and after the deletions that they wait for.
func (x *exchange) order() {
	for _, n := range x.members {
		main := n.jobs[phaseMain]
		for _, e := range main.after {
			if e.to.deletes() {
				x.job.follows(e.to, edgeHard)
			}
		}
		main.follows(x.job, edgeHard)
	}
}

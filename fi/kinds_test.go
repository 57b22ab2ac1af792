package fi_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trueup/trueup/fi"
)

// Net is listed with its tags, and nothing keeps it from having twins.
type Net struct {
	Name, ID      string
	Lifecycle     fi.Lifecycle
	Shared, Adopt bool
	IgnoreFields  []string
	Tags          map[string]string
	TagPolicy     fi.Policy
	Zone, Size    string
	Routes        []string
	RoutePolicy   fi.Policy
	Peers         []*Net
	Gives, Needs  []string
}

// Box has a unique name, and its tags and attributes take calls of their own.
type Box struct {
	Name, ID              string
	Lifecycle             fi.Lifecycle
	Shared, Adopt         bool
	IgnoreFields          []string
	Tags                  map[string]string
	CloudName, Zone, Size string
	Net                   *Net
	Attrs                 map[string]string
	AttrPolicy            fi.Policy
}

// Door is listed under a Net, claims a port of it, and leads to boxes.
type Door struct {
	Name, ID string
	Net      *Net
	Port     int
	Boxes    []*Box
}

func (t *Net) TaskName() string  { return t.Name }
func (t *Box) TaskName() string  { return t.Name }
func (t *Door) TaskName() string { return t.Name }

func each[A, B any](items []A, fn func(A) B) (out []B) {
	for _, item := range items {
		out = append(out, fn(item))
	}
	return out
}

func boxIDs(boxes []*Box) []string { return each(boxes, func(b *Box) string { return b.ID }) }

func updater[T any](c *cloud, verb string, change func(*record, *T)) func(context.Context, *fi.Change[T]) error {
	return func(_ context.Context, ch *fi.Change[T]) error {
		return c.set(verb, ch.ID, func(r *record) { change(r, ch.Desired) })
	}
}

func netDefinition(c *cloud) fi.Definition[Net] {
	def := base(c, "net", false, func(r *record) *Net {
		return &Net{Zone: r.zone, Size: r.size, Routes: r.routes, Gives: r.gives, Needs: r.needs,
			Peers: each(r.peers, func(id string) *Net { return &Net{ID: id} })}
	})
	def.Fields = func(r *fi.Rules[Net], t *Net) {
		r.Replace(&t.Zone)
		r.Refuse("make another net", &t.Gives, &t.Needs)
		r.Update(updater(c, "size", func(r *record, t *Net) { r.size = t.Size }), &t.Size)
		r.Part(&t.Size, "unit", func(actual, desired *Net) {
			desired.Size = strings.TrimRight(desired.Size, "KM") + strings.TrimLeft(actual.Size, "0123456789")
		})
		r.Update(updater(c, "route", func(r *record, t *Net) {
			r.routes = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.routes, t.Routes))))
		}), &t.Routes)
		r.Cleanup(updater(c, "unroute", func(r *record, t *Net) { r.routes = t.Routes }), &t.Routes)
		fi.Set(r, &t.Routes, &t.RoutePolicy, func(route string) string { return route })
		r.Update(updater(c, "peer", func(r *record, t *Net) { r.peers = each(t.Peers, func(n *Net) string { return n.ID }) }), &t.Peers)
		r.Defer(&t.Peers)
	}
	def.Create = func(_ context.Context, t *Net, tags map[string]string) (fi.Resource[Net], error) {
		id, err := c.create(record{kind: "net", zone: t.Zone, size: t.Size, gives: t.Gives, needs: t.Needs, tags: tags})
		return fi.Resource[Net]{ID: id}, err
	}
	def.Unlink = func(_ context.Context, r fi.Resource[Net], _ []string) error {
		return c.set("unlink", r.ID, func(r *record) { r.peers = nil })
	}
	def.Relations = func(t *Net) fi.Relations { return fi.Relations{Provides: t.Gives, Needs: t.Needs} }
	def.InUse = func(_ context.Context, r fi.Resource[Net]) (bool, error) { return c.records[r.ID].busy, nil }
	return def
}

var defaultAttrs = map[string]string{"color": "grey", "speed": "1", "mode": "auto"}

func boxDefinition(c *cloud) fi.Definition[Box] {
	state := func(r *record) *Box {
		b := &Box{CloudName: r.name, Zone: r.zone, Size: r.size}
		for _, id := range r.uses {
			b.Net = &Net{ID: id}
		}
		return b
	}
	def := base(c, "box", true, state)
	def.Fields = func(r *fi.Rules[Box], t *Box) {
		r.Replace(&t.Zone, &t.Net)
		r.CloudName(&t.CloudName, func(t *Box) []string { return []string{t.Zone} })
		r.Update(updater(c, "size", func(r *record, t *Box) { r.size = t.Size }), &t.Size)
		r.Update(updater(c, "attrs", func(r *record, t *Box) { maps.Copy(r.attrs, t.Attrs) }), &t.Attrs)
		r.Map(&t.Attrs, &t.AttrPolicy, func(*Box) map[string]string { return defaultAttrs })
		r.Detail(func(_ context.Context, r fi.Resource[Box]) error {
			return c.call("read attrs", func() error { r.State.Attrs = maps.Clone(c.records[r.ID].attrs); return nil })
		}, &t.Attrs)
	}
	def.Prepare = func(t *Box, p *fi.Problems) {
		t.Zone = strings.ToLower(t.Zone)
		for key, value := range t.Attrs {
			t.Attrs[key] = strings.TrimSpace(value)
		}
		if t.Size == "huge" {
			p.Add("Size", "is too large", "use a smaller one")
		}
	}
	def.Create = func(_ context.Context, t *Box, tags map[string]string) (fi.Resource[Box], error) {
		r := record{kind: "box", name: t.CloudName, zone: t.Zone, size: t.Size, attrs: maps.Clone(defaultAttrs), tags: tags}
		if t.Net != nil {
			r.uses = []string{t.Net.ID}
		}
		id, err := c.create(r)
		return fi.Resource[Box]{ID: id, State: state(&r)}, err
	}
	return def
}

func doorDefinition(c *cloud) fi.Definition[Door] {
	def := base(c, "door", true, func(r *record) *Door {
		return &Door{Net: &Net{ID: r.parent}, Port: r.port, Boxes: each(r.uses, func(id string) *Box { return &Box{ID: id} })}
	})
	def.Fields = func(r *fi.Rules[Door], t *Door) {
		r.Parent(&t.Net)
		r.Update(updater(c, "point", func(r *record, t *Door) { r.port, r.uses = t.Port, boxIDs(t.Boxes) }), &t.Port, &t.Boxes)
	}
	def.Create = func(_ context.Context, t *Door, tags map[string]string) (fi.Resource[Door], error) {
		id, err := c.create(record{kind: "door", parent: t.Net.ID, port: t.Port, uses: boxIDs(t.Boxes), tags: tags})
		return fi.Resource[Door]{ID: id}, err
	}
	def.Relations = func(t *Door) fi.Relations {
		return fi.Relations{Claims: []fi.Claim{{Field: "Port", Key: fmt.Sprintf("port %d of %s", t.Port, t.Net.ID)}}}
	}
	return def
}

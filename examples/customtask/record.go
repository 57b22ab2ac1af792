package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
)

// Record is the task: a host name that resolves within a VPC.
type Record struct {
	// Name and Tags are known to the engine, and need no rule.
	Name string
	Tags map[string]string

	// VPC is a pointer to another task, which makes the record depend on it.
	VPC *tasks.VPC
	// Host is the name that is answered for.
	Host string
	// Addresses are the IPv4 answers, in any order.
	Addresses []string
	// TTL is a whole number of seconds. The default is 5 minutes.
	TTL time.Duration
}

// TaskName makes Record a task.
func (r *Record) TaskName() string { return r.Name }

// records turns the fields of a Record into calls to a Zone, and back.
type records struct{ zone *Zone }

// recordKind defines the task type. It fails if a field of Record has no rule.
func recordKind(zone *Zone) (*fi.Kind, error) {
	s := records{zone}
	return fi.Define(fi.Definition[Record]{
		Fields: func(r *fi.Rules[Record], t *Record) {
			r.Replace(&t.VPC, &t.Host)
			r.Update(s.update, &t.Addresses, &t.TTL)
		},
		Prepare: prepare,
		List:    s.list,
		Create:  s.create,
		Delete:  s.delete,
		Tags:    fi.Tagger{Set: s.setLabels, Remove: s.removeLabels},
	})
}

var hostPattern = regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)*$`)

// prepare gives the engine's copy of a task the form that list reports, and says what is wrong with it.
func prepare(t *Record, p *fi.Problems) {
	if t.VPC == nil {
		p.Add("VPC", "is not set", "point it to a VPC task")
	}
	t.Host = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(t.Host)), ".")
	if !hostPattern.MatchString(t.Host) {
		p.Add("Host", fmt.Sprintf("%q is not a host name", t.Host), "use one like api.internal")
	}
	if len(t.Addresses) == 0 {
		p.Add("Addresses", "is empty", "give at least one address")
	}
	for i, text := range t.Addresses {
		t.Addresses[i] = strings.TrimSpace(text)
		if address, err := netip.ParseAddr(t.Addresses[i]); err != nil || !address.Is4() {
			p.Add("Addresses", fmt.Sprintf("%q is not an IPv4 address", text), "use one like 10.0.0.10")
		}
	}
	slices.Sort(t.Addresses)
	t.Addresses = slices.Compact(t.Addresses)
	if t.TTL = cmp.Or(t.TTL, 5*time.Minute); t.TTL < 0 || t.TTL%time.Second != 0 {
		p.Add("TTL", fmt.Sprintf("%v is not a positive whole number of seconds", t.TTL), "use one like 30 * time.Second")
	}
}

// list may return more than the query asks for: the engine picks out what the stack owns.
func (s records) list(context.Context, fi.Query) ([]fi.Resource[Record], error) {
	var found []fi.Resource[Record]
	for _, e := range s.zone.Entries() {
		found = append(found, fi.Resource[Record]{ID: e.ID, Tags: e.Labels, State: &Record{
			VPC: &tasks.VPC{ID: e.VPCID}, Host: e.Host, Addresses: e.Addresses, TTL: time.Duration(e.TTLSeconds) * time.Second,
		}})
	}
	return found, nil
}

// create sets the tags in the same call, so that a crash cannot leave an entry without an owner.
func (s records) create(_ context.Context, t *Record, tags map[string]string) (fi.Resource[Record], error) {
	id := s.zone.Add(Entry{VPCID: t.VPC.ID, Host: t.Host, Addresses: t.Addresses, TTLSeconds: int(t.TTL.Seconds()), Labels: tags})
	return fi.Resource[Record]{ID: id}, nil
}

func (s records) update(_ context.Context, c *fi.Change[Record]) error {
	return s.zone.Edit(c.ID, func(e *Entry) {
		e.Addresses, e.TTLSeconds = slices.Clone(c.Desired.Addresses), int(c.Desired.TTL.Seconds())
	})
}

func (s records) delete(_ context.Context, r fi.Resource[Record]) error {
	s.zone.Delete(r.ID)
	return nil
}

func (s records) setLabels(_ context.Context, id string, tags map[string]string) error {
	return s.zone.Edit(id, func(e *Entry) { maps.Copy(e.Labels, tags) })
}

func (s records) removeLabels(_ context.Context, id string, keys []string) error {
	return s.zone.Edit(id, func(e *Entry) {
		for _, key := range keys {
			delete(e.Labels, key)
		}
	})
}

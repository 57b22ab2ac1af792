package fitest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
)

// disk is a task type with a backend of its own, into which a flaw can be built.
type disk struct {
	Name, ID string
	Zone     string // replaces
	Format   string // refused
	Size     int    // updates; 10 by default
	Source   *disk  // updates
	Tags     map[string]string
}

func (d *disk) TaskName() string { return d.Name }

type flaw int

const (
	sound flaw = iota
	updaterIgnoresSize
	listIgnoresSize
	listEchoesRequest
	laxSame
	sizeIsSetting
	noDefault
	createIgnoresTags
	deleteLeavesDisk
	listHidesErrors
	createIsResent
	tagsInSecondCall
	listWrites
	listStopsAtEmptyPage
	listTrustsTheRetryer
	createReadsAtOnce
)

type storedDisk struct {
	zone, format, source string
	size, requested      int
	tags                 map[string]string
}

type diskStore struct {
	flaw  flaw
	mu    sync.Mutex
	made  int
	disks map[string]*storedDisk
}

func (s *diskStore) edit(id string, fn func(*storedDisk)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d := s.disks[id]; d != nil {
		fn(d)
	}
	return nil
}

func (s *diskStore) fields(r *fi.Rules[disk], t *disk) {
	r.Replace(&t.Zone)
	r.Refuse("copy the data to a new disk", &t.Format)
	r.Update(func(_ context.Context, c *fi.Change[disk]) error {
		return s.edit(c.ID, func(d *storedDisk) { d.source = sourceID(c.Desired) })
	}, &t.Source)
	if s.flaw == sizeIsSetting {
		r.Setting(&t.Size)
		return
	}
	r.Update(func(_ context.Context, c *fi.Change[disk]) error {
		return s.edit(c.ID, func(d *storedDisk) {
			if d.requested = c.Desired.Size; s.flaw != updaterIgnoresSize && s.flaw != listEchoesRequest {
				d.size = c.Desired.Size
			}
		})
	}, &t.Size)
	switch s.flaw {
	case laxSame:
		r.Same(&t.Size, func(_, _ *disk) bool { return true })
	case noDefault:
		r.Same(&t.Size, func(_, desired *disk) bool { return desired.Size == 0 })
	}
}

func sourceID(t *disk) string {
	if t.Source == nil {
		return ""
	}
	return t.Source.ID
}

func (s *diskStore) list(context.Context, fi.Query) (found []fi.Resource[disk], _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(s.disks)) {
		d := s.disks[id]
		state := &disk{Zone: d.zone, Format: d.format, Size: d.size}
		if d.source != "" {
			state.Source = &disk{ID: d.source}
		}
		switch s.flaw {
		case listIgnoresSize:
			state.Size = 20
		case listEchoesRequest:
			state.Size = d.requested
		}
		found = append(found, fi.Resource[disk]{ID: id, State: state, Tags: maps.Clone(d.tags)})
	}
	return found, nil
}

func (s *diskStore) create(_ context.Context, t *disk, tags map[string]string) (fi.Resource[disk], error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.flaw == createIgnoresTags {
		tags = map[string]string{}
	}
	s.made++
	id, size := fmt.Sprintf("disk-%d", s.made), cmp.Or(t.Size, 10)
	s.disks[id] = &storedDisk{zone: t.Zone, format: t.Format, source: sourceID(t), size: size, requested: size, tags: tags}
	return fi.Resource[disk]{ID: id}, nil
}

func (s *diskStore) remove(_ context.Context, r fi.Resource[disk]) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.flaw == deleteLeavesDisk {
		s.disks["copy-of-"+r.ID] = &storedDisk{zone: "attic"}
	}
	delete(s.disks, r.ID)
	return nil
}

func (s *diskStore) observe(context.Context) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var lines []string
	for _, d := range s.disks {
		lines = append(lines, fmt.Sprintf("%s %s size=%d source=%t %v", d.zone, d.format, d.size, d.source != "", d.tags))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n"), nil
}

func (s *diskStore) kind(t testing.TB) *fi.Kind {
	kind, err := fi.Define(fi.Definition[disk]{
		Fields: s.fields, List: s.list, Create: s.create, Delete: s.remove,
		Prepare: func(t *disk, p *fi.Problems) {
			if t.Zone == "" {
				p.Add("Zone", "is empty", "name a zone")
			}
			if s.flaw != noDefault {
				t.Size = cmp.Or(t.Size, 10)
			}
		},
		Tags: fi.Tagger{
			Set: func(_ context.Context, id string, tags map[string]string) error {
				return s.edit(id, func(d *storedDisk) { maps.Copy(d.tags, tags) })
			},
			Remove: func(_ context.Context, id string, keys []string) error {
				return s.edit(id, func(d *storedDisk) {
					maps.DeleteFunc(d.tags, func(key, _ string) bool { return slices.Contains(keys, key) })
				})
			},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return kind
}

func newDisk(edit func(*disk)) *disk {
	d := &disk{Name: "data", Zone: "a", Format: "ext4", Size: 20, Tags: map[string]string{"team": "db"}}
	edit(d)
	return d
}

// diskSuite returns the suite for disks with the flaw. Each adjust may change the fixture.
func diskSuite(f flaw, adjust ...func(*Fixture)) Suite {
	return Suite{New: func(t testing.TB, _ *cloudmock.Cloud, opts fi.Options) Fixture {
		store := &diskStore{flaw: f, disks: map[string]*storedDisk{}}
		task := newDisk(func(*disk) {})
		fixture := Fixture{
			Stack: fi.NewStack("test", opts, store.kind(t)),
			Task:  task,
			With:  []fi.Task{&disk{Name: "mirror", Zone: "c", Size: 20, Source: task}},
			Variants: []fi.Task{
				newDisk(func(d *disk) { d.Size = 30 }),
				newDisk(func(d *disk) { d.Zone = "b" }),
				newDisk(func(d *disk) { d.Format = "xfs" }),
				newDisk(func(d *disk) { d.Source = &disk{Name: "image", Zone: "a", Size: 20} }),
				newDisk(func(d *disk) { d.Tags = map[string]string{"owner": "ops"} }),
			},
			Drift: map[string]func(context.Context, string) error{
				"resized": func(_ context.Context, id string) error {
					return store.edit(id, func(d *storedDisk) { d.size = 99 })
				},
			},
			Observe: store.observe,
		}
		for _, fn := range adjust {
			fn(&fixture)
		}
		return fixture
	}}
}

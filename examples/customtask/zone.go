package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Zone stands in for a private DNS service. It knows nothing of tasks.
type Zone struct {
	mu      sync.Mutex
	entries []Entry
	made    int
}

// An Entry answers for one host within one VPC.
type Entry struct {
	ID, VPCID, Host string
	Addresses       []string
	TTLSeconds      int
	Labels          map[string]string
}

func (e Entry) clone() Entry {
	labels := map[string]string{}
	maps.Copy(labels, e.Labels)
	e.Addresses, e.Labels = slices.Clone(e.Addresses), labels
	return e
}

// Entries returns copies of all entries.
func (z *Zone) Entries() []Entry {
	z.mu.Lock()
	defer z.mu.Unlock()
	entries := make([]Entry, len(z.entries))
	for i, e := range z.entries {
		entries[i] = e.clone()
	}
	return entries
}

// Add stores a new entry and returns its ID.
func (z *Zone) Add(e Entry) string {
	z.mu.Lock()
	defer z.mu.Unlock()
	z.made++
	e.ID = fmt.Sprintf("rec-%d", z.made)
	z.entries = append(z.entries, e.clone())
	return e.ID
}

// Edit changes an entry.
func (z *Zone) Edit(id string, edit func(*Entry)) error {
	z.mu.Lock()
	defer z.mu.Unlock()
	i := slices.IndexFunc(z.entries, func(e Entry) bool { return e.ID == id })
	if i < 0 {
		return fmt.Errorf("the zone has no entry %s", id)
	}
	edit(&z.entries[i])
	return nil
}

// Delete removes an entry, if it exists.
func (z *Zone) Delete(id string) {
	z.mu.Lock()
	defer z.mu.Unlock()
	z.entries = slices.DeleteFunc(z.entries, func(e Entry) bool { return e.ID == id })
}

// String returns the entries as the lines of a zone file.
func (z *Zone) String() string {
	var b strings.Builder
	for _, e := range z.Entries() {
		for _, address := range e.Addresses {
			fmt.Fprintf(&b, "%s. %d IN A %s\n", e.Host, e.TTLSeconds, address)
		}
	}
	return b.String()
}

package fi

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/trueup/trueup/internal/ledger"
	"github.com/trueup/trueup/internal/names"
)

// The tags that the engine writes. They are a stored format, as are the ledgers of collections.
const (
	tagPrefix = names.TagPrefix
	tagStack  = names.StackTag
	tagTask   = tagPrefix + "task"
	tagDrain  = tagPrefix + "drain" // drainPending, or the time at which the resource may be deleted

	drainPending = "pending"
)

// reservedTag reports whether a key belongs to the engine or to AWS.
func reservedTag(key string) bool {
	return strings.HasPrefix(key, tagPrefix) || strings.HasPrefix(key, "aws:")
}

// setTags records an object's tags, and shows those that users can manage in its Tags field.
func (o *object) setTags(tags map[string]string) {
	if o.tags = tags; tags == nil {
		o.tags = map[string]string{}
	}
	if o.kind.tags != nil {
		visible := maps.Clone(o.tags)
		maps.DeleteFunc(visible, func(key, _ string) bool { return reservedTag(key) })
		o.kind.tags.of(o.state).Set(reflect.ValueOf(visible))
	}
}

func (s *schema) tagsOf(t Task) map[string]string {
	return standardValue[map[string]string](s, t, "Tags")
}

func (n *node) checkTags(p *Problems) {
	tags := n.kind.tagsOf(n.want)
	if limit := n.kind.tagger.Limit; limit > 0 && len(tags) > limit {
		return // checkCollections reports it
	}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		switch {
		case strings.TrimSpace(key) == "":
			p.Add("Tags", "a key is empty", "give the tag a key")
		case reservedTag(strings.ToLower(strings.TrimSpace(key))):
			p.Add("Tags", fmt.Sprintf("the key %q is reserved", key), "use a key that starts with neither aws: nor "+tagPrefix)
		case strings.TrimSpace(key) != key:
			p.Add("Tags", fmt.Sprintf("the key %q starts or ends with a space", key), "remove the space")
		case n.kind.tagger.Check != nil:
			if err := n.kind.tagger.Check(key, tags[key]); err != nil {
				p.Add("Tags", fmt.Sprintf("%.140q: %v", key, err), "change or remove the tag")
			}
		}
	}
}

// checkTagRoom makes sure that the given number of users' tags leaves room for the engine's own.
func (n *node) checkTagRoom(p *Problems, count int) {
	own := 0
	if !n.shared {
		own = 2
		for _, f := range n.kind.compared {
			if size := n.ledgerSize(f); size > 0 {
				own += ledger.TagCount(size)
			}
		}
	}
	if limit := n.kind.tagger.Limit; limit > 0 && count+own > limit {
		p.Add("Tags", fmt.Sprintf("%d tags, and %d that record ownership, exceed the limit of %d", count, own, limit),
			fmt.Sprintf("remove %d", count+own-limit))
	}
}

func (r *run) ownership(n *node) map[string]string {
	return map[string]string{tagStack: r.name, tagTask: n.ref.Name}
}

// creationTags returns all the tags of a new resource, so that it is never without its owner.
func (r *run) creationTags(n *node) map[string]string {
	tags := r.ownership(n)
	maps.Copy(tags, n.kind.tagsOf(n.want))
	for _, f := range n.kind.compared {
		if f.collection != nil && f.phase == phaseMain && !n.ignored[f.name] {
			maps.Copy(tags, n.ledgerOf(f).Tags(f.collection.ledger))
		}
	}
	return tags
}

// tagEdit is a change to the tags of one resource.
type tagEdit struct {
	first []string // removed before anything is set, which makes room
	set   map[string]string
	last  []string // removed afterwards
}

func (e *tagEdit) storeLedger(o *object, f *field, l ledger.Ledger) {
	set, surplus := l.Store(f.collection.ledger, o.tags)
	maps.Copy(e.set, set)
	e.last = append(e.last, surplus...)
}

// openingTags returns what must be written before the updaters of a phase run. A ledger may list too
// much but never too little, so it gains its new keys now and loses the dropped ones afterwards. The
// tags themselves are dropped first, and then set in one call with their ledger.
func (r *run) openingTags(n *node, c *comparison, ph phase) tagEdit {
	o, edit := n.current, tagEdit{set: map[string]string{}}
	for f, l := range c.ledgers {
		if f != n.kind.tags {
			l = l.Union(ledger.Read(f.collection.ledger, o.tags))
		}
		edit.storeLedger(o, f, l)
	}
	if ph != phaseMain {
		return edit
	}
	want := map[string]string{}
	maps.Copy(want, n.kind.tagsOf(c.desired))
	if !n.shared {
		maps.Copy(want, r.ownership(n))
	}
	for key, value := range want {
		if have, ok := o.tags[key]; !ok || have != value {
			edit.set[key] = value
		}
	}
	for key := range o.tags {
		_, wanted := want[key]
		if !n.shared && (key == tagDrain || !wanted && !reservedTag(key) && n.kind.tags != nil) {
			edit.first = append(edit.first, key)
		}
	}
	slices.Sort(edit.first)
	return edit
}

// editTags writes an edit, and reports whether there was anything to write.
func (o *object) editTags(ctx context.Context, edit tagEdit) (bool, error) {
	if len(edit.first)+len(edit.set)+len(edit.last) == 0 {
		return false, nil
	}
	k, tags := o.kind, maps.Clone(o.tags)
	defer func() { o.setTags(tags) }()
	remove := func(keys []string) error {
		if len(keys) == 0 {
			return nil
		}
		return k.writing(ctx, "RemoveTags", func() error { return k.tagger.Remove(ctx, o.id, keys) })
	}
	if err := remove(edit.first); err != nil {
		return true, err
	}
	if len(edit.set) > 0 {
		if err := k.writing(ctx, "SetTags", func() error { return k.tagger.Set(ctx, o.id, edit.set) }); err != nil {
			return true, err
		}
	}
	maps.Copy(tags, edit.set)
	for _, key := range slices.Concat(edit.first, edit.last) {
		delete(tags, key)
	}
	return true, remove(edit.last)
}

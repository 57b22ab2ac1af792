package fitest

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/trueup/trueup/fi"
)

func TestSoundTypesPass(t *testing.T) {
	t.Run("own backend", diskSuite(sound).Run)
	t.Run("own backend without Observe", diskSuite(sound, func(f *Fixture) { f.Observe = nil }).Run)
	t.Run("SDK", networkSuite(sound).Run)
}

func dropSizeVariant(f *Fixture) { f.Variants = f.Variants[1:] }

func exempting(s Suite, field, reason string) Suite {
	s.Exempt = map[string]string{field: reason}
	return s
}

func TestExemptFieldNeedsNoVariant(t *testing.T) {
	exempting(diskSuite(sound, dropSizeVariant), "Size", "tested elsewhere").Run(t)
}

// failures runs the suite and returns what it would have reported, a line for each scenario.
func failures(t *testing.T, s Suite) string {
	var (
		mu sync.Mutex
		b  strings.Builder
	)
	s.run(t, func(t *testing.T, err error) {
		mu.Lock()
		defer mu.Unlock()
		fmt.Fprintf(&b, "%s: %s\n", t.Name(), strings.ReplaceAll(err.Error(), "\n", " "))
	})
	return b.String()
}

func TestSuiteCatches(t *testing.T) {
	spellDefault := func(f *Fixture) {
		f.Task.(*disk).Size = 0
		for _, variant := range f.Variants {
			variant.(*disk).Size = 10
		}
	}
	for _, tc := range []struct {
		name  string
		suite Suite
		want  string // a pattern for the scenario and its message
	}{
		{"updater ignores a field", diskSuite(updaterIgnoresSize), `/variant_0.*needs a remedy.*Size: 20 -> 30`},
		{"List ignores a field", diskSuite(listIgnoresSize), `/drift_resized: drift must be noticed`},
		{"List echoes the request", diskSuite(listEchoesRequest), `/variant_0.*history must not matter.*missing: .*size=30`},
		{"lax Same", diskSuite(laxSame), `/variant_0.*must show in the plan, but Size`},
		{"field called a Setting", diskSuite(sizeIsSetting), `/variant_0.*plan is empty.*\[Size\]`},
		{"unset field keeps its value", diskSuite(noDefault), `/unset_Size.*missing: .*size=10`},
		{"Create does not tag", diskSuite(createIgnoresTags), `/create_and_destroy.*does not carry this task.s tags`},
		{"Delete leaves something", diskSuite(deleteLeavesDisk), `/create_and_destroy.*Destroy must.*unexpected: attic`},
		{"tags in a second request", networkSuite(tagsInSecondCall), `/faults_in_create.*AWS call CreateVpc #1.*no orphan`},
		{"create is resent", networkSuite(createIsResent), `/faults_in_create.*lost the reply to AWS call CreateVpc #1.*created twice`},
		{"List hides errors", networkSuite(listHidesErrors), `/failed_reads.*never taken for absence`},
		{"List writes", networkSuite(listWrites), `plan must write nothing.*CreateTags`},
		{"List stops at an empty page", networkSuite(listStopsAtEmptyPage), `/short_and_empty_pages: the create`},
		{"List trusts the SDK's retryer", networkSuite(listTrustsTheRetryer), `/throttling: .*awscall.*RequestLimitExceeded`},
		{"Create expects to see its write", networkSuite(createReadsAtOnce), `/lagging_reads: the create.*network is missing`},

		{"field without a variant", diskSuite(sound, dropSizeVariant), `no variant makes the plan change Size`},
		{"variant spells the default", diskSuite(sound, spellDefault), `no variant makes the plan change Size`},
		{"exemption without a reason", exempting(diskSuite(sound, dropSizeVariant), "Size", " "), `no variant makes the plan change Size`},
		{"exemption of no field", exempting(diskSuite(sound), "Sise", "why not"), `"Sise", which is not a field`},
		{"invalid variant", diskSuite(sound, func(f *Fixture) { f.Variants[0].(*disk).Zone = "" }), `/variant_0.*must be valid.*Zone`},
		{"variant of another name", diskSuite(sound, func(f *Fixture) { f.Variants[1].(*disk).Name = "x" }), `variant 1 is not disk/data`},
		{"nil in With", diskSuite(sound, func(f *Fixture) { f.With = []fi.Task{(*disk)(nil)} }), `With\[0\]`},
		{"no Task", diskSuite(sound, func(f *Fixture) { f.Task = nil }), `needs a Stack and a Task`},
		{"no New", Suite{}, `New is nil`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := failures(t, tc.suite); !regexp.MustCompile(tc.want).MatchString(got) {
				t.Errorf("no failure matches %s; the suite reported:\n%s", tc.want, got)
			}
		})
	}
}

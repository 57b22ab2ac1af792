package rollout_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/tasks/rollout"
)

// The simulation judges every stop by the members' true state.
func TestNeverTakesTheClusterBelowQuorum(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { rollAtRandom(t, rand.New(rand.NewPCG(seed, 0))) })
		})
	}
}

func rollAtRandom(t *testing.T, random *rand.Rand) {
	chance := func(oneIn int) bool { return random.IntN(oneIn) == 0 }
	seconds := func(most int) time.Duration { return time.Duration(random.IntN(most+1)) * time.Second }
	size := 3 + random.IntN(5)
	s := newSim(t, size, cloudmock.Options{ReadLag: seconds(25)})
	s.moves, s.opensEarly, s.leader = chance(2), chance(2), ip(1+random.IntN(size))
	options := rollout.Options{Batch: 1 + random.IntN(3), Surge: chance(2), Interval: 15 * time.Second}
	s.join = func() time.Duration {
		if chance(15) {
			return never
		}
		return seconds(300)
	}
	s.hook = func(at string) error {
		// No roll can see a failure between its last look and the stop.
		if at != "before stop" && chance(60) && len(s.servers) > 0 {
			s.servers[random.IntN(len(s.servers))].joinAt = time.Now().Add(seconds(600))
		}
		if at == "list" && chance(100) || at != "list" && chance(10) {
			return errCrash
		}
		return nil
	}
	for range 8 {
		_, err := s.run(options)
		if err == nil {
			break
		}
		var stuck *rollout.StuckError
		var quorum *rollout.QuorumError
		if !errors.Is(err, errCrash) && !errors.As(err, &stuck) && !errors.As(err, &quorum) {
			t.Fatalf("%v\nafter %v", err, s.events)
		}
		s.idle(seconds(40))
	}

	s.hook, s.join = func(string) error { return nil }, func() time.Duration { return seconds(300) }
	for _, m := range s.servers {
		m.joinAt = time.Now()
	}
	s.idle(3 * time.Minute)
	s.mustRun(options)
	if replaced := s.starts - size; replaced != size {
		t.Errorf("started %d members to replace %d: %v", replaced, size, s.events)
	}
}

package rollout_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks/rollout"
)

// withCluster runs a test on the fake clock, with a healthy cluster that is due for a roll.
func withCluster(t *testing.T, size int, test func(*testing.T, *sim)) {
	synctest.Test(t, func(t *testing.T) { test(t, newSim(t, size, cloudmock.Options{})) })
}

func TestSlowMemberHoldsUpTheRoll(t *testing.T) {
	withCluster(t, 3, func(t *testing.T, s *sim) {
		joins := []time.Duration{4 * time.Minute, never, 4 * time.Minute}
		s.join = func() (d time.Duration) { d, joins = joins[0], joins[1:]; return d }
		s.cluster.Ready = nil
		for _, wantStopped := range []int{2, 0} {
			result, err := s.run(rollout.Options{})
			if stuck := wantError[*rollout.StuckError](t, err, ip(2), "unhealthy"); stuck.Member.ID != ip(2) {
				t.Errorf("stuck: %v", stuck.Member)
			}
			if len(result.Stopped) != wantStopped || len(result.Started) != wantStopped {
				t.Errorf("result %+v, want %d of each", result, wantStopped)
			}
			s.wantEvents("-1 +1 -2 +2")
		}
		s.find(ip(2)).joinAt = time.Now().Add(time.Minute)
		s.mustRun(rollout.Options{})
		s.mustRun(rollout.Options{})
		s.wantEvents("-1 +1 -2 +2 -3 +3")
	})
}

func TestOrderAndBatches(t *testing.T) {
	for name, c := range map[string]struct {
		size, leader, failed int
		options              rollout.Options
		want                 string
	}{
		"unhealthy first, leader last": {5, 1, 4, rollout.Options{}, "-4 +6 -2 +7 -3 +8 -5 +9 -1 +10"},
		"unhealthy leader":             {3, 2, 2, rollout.Options{}, "-2 +4 -1 +5 -3 +6"},
		"batch shrinks to quorum":      {5, 0, 0, rollout.Options{Batch: 4}, "-1 -2 +6,7 -3 -4 +8,9 -5 +10"},
		"leader goes alone":            {4, 1, 0, rollout.Options{Batch: 2, Quorum: 2}, "-2 -3 +5,6 -4 +7 -1 +8"},
		"higher quorum":                {5, 0, 0, rollout.Options{Batch: 2, Quorum: 4}, "-1 +6 -2 +7 -3 +8 -4 +9 -5 +10"},
		"surge of one member":          {1, 1, 0, rollout.Options{Surge: true}, "+2 -1"},
		"surge of two members":         {2, 1, 0, rollout.Options{Surge: true}, "+3 -2 +4 -1"},
		"surge in batches":             {3, 0, 0, rollout.Options{Surge: true, Batch: 2}, "+4,5 -1 -2 +6 -3"},
	} {
		t.Run(name, func(t *testing.T) {
			withCluster(t, c.size, func(t *testing.T, s *sim) {
				s.moves, s.leader = true, ip(c.leader)
				if c.options.Quorum > 0 {
					s.quorum = c.options.Quorum
				}
				if c.failed > 0 {
					s.find(ip(c.failed)).failed = true
				}
				s.mustRun(c.options)
				s.wantEvents(c.want)
			})
		})
	}
}

// needQuorum makes members join only once a quorum of up-to-date ones is registered.
func needQuorum(s *sim) {
	s.join = func() time.Duration { return never }
	registered := 0
	s.hook = func(at string) error {
		if at == "after register" {
			registered++
		}
		for _, m := range s.servers {
			if registered >= s.quorum && m.version == s.version {
				m.joinAt = time.Time{}
			}
		}
		return nil
	}
}

func TestBootstrapStartsAllTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := emptySim(t, 3, cloudmock.Options{}, true)
		needQuorum(s)
		s.mustRun(rollout.Options{})
		s.wantEvents("+1,2,3")
	})
}

func TestLostQuorumNeedsPermission(t *testing.T) {
	withCluster(t, 3, func(t *testing.T, s *sim) {
		s.find(ip(1)).failed, s.find(ip(2)).failed = true, true
		_, err := s.run(rollout.Options{})
		if e := wantError[*rollout.QuorumError](t, err, ip(1), ip(2), "RestartWithoutQuorum"); e.Healthy != 1 || e.Quorum != 2 || len(e.Unhealthy) != 2 {
			t.Errorf("got %+v", *e)
		}
		s.wantEvents("")
		s.quorum = 0
		s.mustRun(rollout.Options{RestartWithoutQuorum: true})
		s.wantEvents("-1 -2 -3 +1,2,3")
	})
}

func TestBriefLossOfQuorumRestartsNothingAtOnce(t *testing.T) {
	withCluster(t, 3, func(t *testing.T, s *sim) {
		for _, m := range s.servers {
			m.joinAt = time.Now().Add(10 * time.Second)
		}
		s.opensEarly = true
		s.mustRun(rollout.Options{RestartWithoutQuorum: true})
		s.wantEvents("-1 +1 -2 +2 -3 +3")
	})
}

func TestQuorumIsOfTheIntendedSize(t *testing.T) {
	withCluster(t, 5, func(t *testing.T, s *sim) {
		s.remove(ip(4))
		s.remove(ip(5))
		s.join = func() time.Duration { return never }
		_, err := s.run(rollout.Options{})
		_ = wantError[*rollout.StuckError](t, err, ip(4))
		s.wantEvents("+4,5")
	})
}

func TestHealthFromBeforeARestartDoesNotCount(t *testing.T) {
	for _, died := range []bool{false, true} {
		t.Run(fmt.Sprint("died by itself ", died), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newSim(t, 3, cloudmock.Options{ReadLag: 30 * time.Second})
				s.cluster.Ready = nil
				if died {
					s.remove(ip(1))
				}
				s.hook = func(at string) error {
					if at == "after deregister" && s.up() < 3 {
						t.Errorf("moved on with %d members up, after %v", s.up(), s.events)
					}
					return nil
				}
				s.mustRun(rollout.Options{Settle: time.Second})
			})
		})
	}
}

func TestNewMemberMustBeReadyAndStaySo(t *testing.T) {
	withCluster(t, 3, func(t *testing.T, s *sim) {
		s.opensEarly = true
		s.cluster.Ready = func(ctx context.Context, m rollout.Member) error {
			if m.UpToDate && time.Now().Second() < 10 {
				return errors.New("lost its leader")
			}
			return s.ready(ctx, m)
		}
		_, err := s.run(rollout.Options{Settle: time.Minute})
		_ = wantError[*rollout.StuckError](t, err, ip(1))
		s.wantEvents("-1 +1")
		s.mustRun(rollout.Options{Settle: 30 * time.Second})
	})
}

func TestFailureDuringADrainPutsTheMemberBack(t *testing.T) {
	withCluster(t, 3, func(t *testing.T, s *sim) {
		s.once("after deregister", func() error { s.find(ip(3)).failed = true; return nil })
		s.mustRun(rollout.Options{})
		s.wantEvents("-3 +3 -1 +1 -2 +2")
	})
}

func TestResumesAfterACrash(t *testing.T) {
	for surge, want := range map[bool]string{false: "-1 +4 -2 +5 -3 +6", true: "+4 -1 +5 -2 +6 -3"} {
		for _, point := range []string{"after deregister", "before stop", "after stop", "before start", "after start", "after register"} {
			t.Run(fmt.Sprint(point, " surge ", surge), func(t *testing.T) {
				withCluster(t, 3, func(t *testing.T, s *sim) {
					s.moves = true
					s.once(point, func() error { return errCrash })
					if _, err := s.run(rollout.Options{Surge: surge}); !errors.Is(err, errCrash) {
						t.Fatalf("got %v, want the crash", err)
					}
					s.mustRun(rollout.Options{Surge: surge})
					s.wantEvents(want)
				})
			})
		}
	}
}

func TestRemovesOneBatchOfSurplusAndRefusesMore(t *testing.T) {
	withCluster(t, 5, func(t *testing.T, s *sim) {
		s.version, s.leader, s.cluster.Size = s.version-1, ip(1), 3
		_, err := s.run(rollout.Options{})
		_ = wantError[*rollout.InputError](t, err, "Cluster.Size is 3", "5 members")
		s.cluster.Size = 4
		s.mustRun(rollout.Options{})
		s.wantEvents("-2")
	})
}

func TestSurvivesRefusalsAndLostReplies(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		options := cloudmock.AWSLimits()
		options.Faults = []cloudmock.Fault{
			{Operation: "RegisterTargets", Code: "InvalidTarget", Times: 4},
			{Operation: "DeregisterTargets", LoseReply: true, Times: 2},
		}
		s := newSim(t, 3, options)
		s.mustRun(rollout.Options{})
		s.wantEvents("-1 +1 -2 +2 -3 +3")
	})
}

func TestUnusedGroupFailsAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := emptySim(t, 3, cloudmock.Options{}, false).run(rollout.Options{})
		_ = wantError[*rollout.InputError](t, err, "not checked", "listener")
	})
}

func TestMisbehavingFunctionsEndTheRoll(t *testing.T) {
	listing := func(s *sim, change func([]rollout.Member) []rollout.Member) {
		s.cluster.List = func(ctx context.Context) ([]rollout.Member, error) {
			members, err := s.list(ctx)
			return change(members), err
		}
	}
	for name, test := range map[string]func(*testing.T, *sim){
		"List overlooks healthy members": func(t *testing.T, s *sim) {
			listing(s, func([]rollout.Member) []rollout.Member { return nil })
			_, err := s.run(rollout.Options{})
			_ = wantError[*fi.TimeoutError](t, err, "does not report")
			s.wantEvents("")
		},
		"List repeats a member": func(t *testing.T, s *sim) {
			listing(s, func(m []rollout.Member) []rollout.Member {
				return append(m, rollout.Member{ID: " " + ip(1), Port: 2181})
			})
			_, err := s.run(rollout.Options{})
			_ = wantError[*rollout.InputError](t, err, "twice")
		},
		"Start starts outdated members": func(t *testing.T, s *sim) {
			s.once("after start", func() error { s.find(ip(1)).version--; return nil })
			_, err := s.run(rollout.Options{})
			_ = wantError[*rollout.InputError](t, err, "UpToDate")
			s.wantEvents("-1 +1")
		},
		"a new member vanishes": func(t *testing.T, s *sim) {
			s.once("after register", func() error { s.remove(ip(1)); return nil })
			_, err := s.run(rollout.Options{})
			_ = wantError[*rollout.StuckError](t, err, ip(1), "no longer")
		},
		"Stop does nothing": func(t *testing.T, s *sim) {
			s.cluster.Stop = func(context.Context, rollout.Member) error { return nil }
			_, err := s.run(rollout.Options{})
			_ = wantError[*fi.TimeoutError](t, err, ip(1), "was stopped")
		},
		"Start hangs": func(t *testing.T, s *sim) {
			s.cluster.Start = func(ctx context.Context, _ int) error { <-ctx.Done(); return ctx.Err() }
			if _, err := s.run(rollout.Options{}); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) { withCluster(t, 3, test) })
	}
}

func TestHonoursTheContext(t *testing.T) {
	withCluster(t, 3, func(t *testing.T, s *sim) {
		ctx, cancel := context.WithTimeout(quiet(t.Context()), 121*time.Second)
		defer cancel()
		result, err := rollout.Run(ctx, s, s.arn, s.cluster, rollout.Options{})
		if deadline, _ := ctx.Deadline(); !errors.Is(err, context.DeadlineExceeded) || time.Now().After(deadline) {
			t.Errorf("got %v, %v after the deadline", err, time.Since(deadline))
		}
		if want := []rollout.Member{{ID: ip(1), Port: 2181}}; !slices.Equal(result.Stopped, want) {
			t.Errorf("stopped %v, want %v", result.Stopped, want)
		}
	})
}

func TestBadInput(t *testing.T) {
	withCluster(t, 3, func(t *testing.T, s *sim) {
		_, err := rollout.Run(t.Context(), nil, " ", rollout.Cluster{}, rollout.Options{Quorum: -1, Batch: -1, Settle: -1, Interval: -1, Timeout: -1})
		_ = wantError[*rollout.InputError](t, err, "client", "groupARN", ".Size", ".List", ".Stop", ".Start", ".Quorum", ".Batch", ".Settle", ".Interval", ".Timeout")
		_, err = s.run(rollout.Options{Quorum: 4, Settle: time.Hour})
		_ = wantError[*rollout.InputError](t, err, "at most the size, 3", "longer than Settle")
		for s.cluster.Size = 1; s.cluster.Size <= 2; s.cluster.Size++ {
			_, err = s.run(rollout.Options{})
			_ = wantError[*rollout.InputError](t, err, "Options.Surge is off", "set it")
		}
		s.wantEvents("")
	})
}

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"github.com/trueup/trueup/tasks/rollout"
)

const joinTime = 150 * time.Millisecond

// service stands in for a quorum system. Its members accept connections at once, and join later.
type service struct {
	out     io.Writer
	version int    // the one to run
	slow    string // a member that does not join
	started int
	members []*member // the oldest leads
}

type member struct {
	name     string
	version  int
	since    time.Time
	listener net.Listener
}

func (m *member) port() int32 { return int32(m.listener.Addr().(*net.TCPAddr).Port) }

func (m *member) serve() {
	for {
		conn, err := m.listener.Accept()
		if err != nil {
			return
		}
		conn.Close()
	}
}

func (s *service) list(context.Context) (members []rollout.Member, _ error) {
	for i, m := range s.members {
		members = append(members, rollout.Member{ID: "127.0.0.1", Port: m.port(), UpToDate: m.version == s.version, Leader: i == 0})
	}
	return members, nil
}

func (s *service) start(_ context.Context, n int) error {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		s.started++
		m := &member{fmt.Sprint("m", s.started), s.version, time.Now(), listener}
		s.members = append(s.members, m)
		go m.serve()
		fmt.Fprintf(s.out, "start %s, version %d\n", m.name, m.version)
	}
	return nil
}

func (s *service) stop(_ context.Context, target rollout.Member) error {
	i := s.index(target)
	if i < 0 {
		return nil
	}
	m := s.members[i]
	s.members = slices.Delete(s.members, i, i+1)
	fmt.Fprintf(s.out, "stop  %s, leaving %d joined\n", m.name, s.joined())
	return m.listener.Close()
}

func (s *service) ready(_ context.Context, target rollout.Member) error {
	i := s.index(target)
	if i < 0 {
		return errors.New("no such member")
	}
	if m := s.members[i]; !s.hasJoined(m) {
		return fmt.Errorf("%s has not joined", m.name)
	}
	return nil
}

func (s *service) index(target rollout.Member) int {
	return slices.IndexFunc(s.members, func(m *member) bool { return m.port() == target.Port })
}

func (s *service) hasJoined(m *member) bool {
	return m.name != s.slow && time.Since(m.since) >= joinTime
}

func (s *service) joined() (n int) {
	for _, m := range s.members {
		if s.hasJoined(m) {
			n++
		}
	}
	return n
}

func (s *service) close() {
	for _, m := range s.members {
		m.listener.Close()
	}
}

package main

import (
	"errors"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"
)

func TestBadFlagsStopBeforeTheCluster(t *testing.T) {
	for _, c := range []struct {
		settings settings
		want     string
	}{
		{settings{resync: time.Minute, callsPerSecond: 1}, "choose one cloud"},
		{settings{resync: time.Minute, callsPerSecond: 1, useAWS: true, mockURL: "unused"}, "choose one cloud"},
		{settings{resync: time.Minute, callsPerSecond: 1, mockURL: "localhost:4566"}, "is not a URL"},
		{settings{resync: time.Minute}, "-rate"},
		{settings{callsPerSecond: 1}, "-resync"},
	} {
		err := run(t.Context(), c.settings, func() (*rest.Config, error) { return nil, errors.New("no cluster") })
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gave %v, want %q", c.settings, err, c.want)
		}
	}
}

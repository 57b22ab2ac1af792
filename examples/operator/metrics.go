package main

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/trueup/trueup/fi"
)

// No label names a service, so the number of series does not grow with the cluster.
var (
	stepsTotal = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "trueup_steps_total",
		Help: "Steps that runs have finished. A pending step counts once in each run.",
	}, []string{"kind", "action", "outcome"})
	stepSeconds = promauto.With(metrics.Registry).NewHistogramVec(prometheus.HistogramOpts{
		Name:    "trueup_step_duration_seconds",
		Help:    "How long a step took, in the run that completed it.",
		Buckets: prometheus.ExponentialBuckets(0.05, 2, 12),
	}, []string{"kind", "action"})
)

func recordEvent(_ context.Context, event fi.Event) {
	if event.Type != fi.EventFinished {
		return
	}
	stepsTotal.WithLabelValues(event.Task.Kind, string(event.Action), string(event.Outcome)).Inc()
	if event.Outcome == fi.OutcomeDone {
		stepSeconds.WithLabelValues(event.Task.Kind, string(event.Action)).Observe(event.Elapsed.Seconds())
	}
}

package rollout_test

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/trueup/trueup/cloudmock"
	"github.com/trueup/trueup/tasks/rollout"
)

func ExampleRun() {
	ctx := quiet(context.Background())
	client, groupARN, err := newGroup(ctx, cloudmock.New(cloudmock.Options{HealthCheckInterval: time.Millisecond}), "0", true)
	if err != nil {
		fmt.Println(err)
		return
	}

	running := []rollout.Member{
		{ID: "10.0.1.11", Port: 2181, Leader: true},
		{ID: "10.0.1.12", Port: 2181},
		{ID: "10.0.1.13", Port: 2181},
	}
	next := 21
	cluster := rollout.Cluster{
		Size: 3,
		List: func(context.Context) ([]rollout.Member, error) { return running, nil },
		Stop: func(_ context.Context, m rollout.Member) error {
			running = slices.DeleteFunc(running, func(r rollout.Member) bool { return r.ID == m.ID })
			return nil
		},
		Start: func(_ context.Context, n int) error {
			for range n {
				running = append(running, rollout.Member{ID: fmt.Sprint("10.0.1.", next), Port: 2181, UpToDate: true})
				next++
			}
			return nil
		},
	}
	result, err := rollout.Run(ctx, client, groupARN, cluster, rollout.Options{Settle: 50 * time.Millisecond})
	fmt.Println("stopped:", result.Stopped)
	fmt.Println("started:", result.Started)
	fmt.Println("error:", err)
	// Output:
	// stopped: [10.0.1.12:2181 10.0.1.13:2181 10.0.1.11:2181]
	// started: [10.0.1.21:2181 10.0.1.22:2181 10.0.1.23:2181]
	// error: <nil>
}

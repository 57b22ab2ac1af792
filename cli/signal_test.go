//go:build unix

package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/trueup/trueup/fi"
)

func TestASecondInterruptEndsTheProcess(t *testing.T) {
	if os.Getenv("TRUEUP_STUCK_PROGRAM") != "" {
		Run(t.Context(), Program{Setup: stuck}, []string{"plan"})
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "TRUEUP_STUCK_PROGRAM=1")
	out, err := child.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(out)
	for _, want := range []string{"started", "cancelled"} {
		if lines.Scan(); lines.Text() != want {
			t.Fatalf("got %q, want %q", lines.Text(), want)
		}
		_ = child.Process.Signal(syscall.SIGTERM) // unlike SIGINT, it is not ignored in a shell's background job
	}
	for lines.Scan() {
		_ = child.Process.Signal(syscall.SIGTERM)
	}
	if err := child.Wait(); child.ProcessState.ExitCode() != -1 {
		t.Errorf("want an end by signal, got %v", err)
	}
}

// stuck is a Setup that is slow to stop.
func stuck(ctx context.Context, _ fi.Options) (*fi.Stack, []fi.Task, error) {
	fmt.Println("started")
	<-ctx.Done()
	for range 100 {
		fmt.Println("cancelled")
		time.Sleep(50 * time.Millisecond)
	}
	return nil, nil, ctx.Err()
}

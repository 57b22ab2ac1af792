package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/trueup/trueup/internal/values"
)

// usageError is a mistake in the arguments.
type usageError struct{ error }

func is[E error](err error) bool {
	var target E
	return errors.As(err, &target)
}

// messages returns a line that is safe to print for each of the errors that are joined in err.
func messages(err error) []string {
	if err == nil {
		return []string{}
	}
	return safeLines(strings.Split(strings.TrimSpace(err.Error()), "\n"))
}

func safeLines(texts []string) []string {
	lines := make([]string, len(texts))
	for i, text := range texts {
		lines[i] = values.Line(text)
	}
	return lines
}

func (s *invocation) printErrors(lines []string) {
	for _, line := range lines {
		s.stderr.print(s.stderr.paint(red, "Error:") + " " + line + "\n")
	}
}

// printStopped leaves out the errors that come only from stopping.
func (s *invocation) printStopped(err error) {
	if s.result == nil || len(s.result.Steps) == 0 {
		if !errors.Is(err, context.Canceled) {
			s.printErrors(messages(err))
		}
		s.stderr.print("Stopped. Nothing was written.\n")
		return
	}
	for _, step := range s.result.Steps {
		if !errors.Is(step.Err, context.Canceled) {
			s.printErrors(messages(step.Err))
		}
	}
	s.stderr.print("Stopped. Run " + s.command + " again to go on.\n")
}

package cli

import (
	"cmp"
	"io"
	"os"

	"golang.org/x/term"
)

// screen is an output stream and what it can show.
type screen struct {
	w      io.Writer
	colour bool
	size   func() (width, height int) // nil unless the cursor can be moved
	err    error                      // of the first write that failed
}

func newScreen(w io.Writer, fallback *os.File) *screen {
	if w == nil {
		w = fallback
	}
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return &screen{w: w}
	}
	return newTerminal(w, func() (int, int) {
		width, height, _ := term.GetSize(int(file.Fd())) // zero if it is not known
		return cmp.Or(width, 80), cmp.Or(height, 24)
	})
}

func newTerminal(w io.Writer, size func() (width, height int)) *screen {
	if os.Getenv("TERM") == "dumb" {
		return &screen{w: w}
	}
	return &screen{w: w, size: size, colour: os.Getenv("NO_COLOR") == ""}
}

// Write remembers a failure, for the exit code.
func (s *screen) Write(p []byte) (int, error) {
	n, err := s.w.Write(p)
	s.err = cmp.Or(s.err, err)
	return n, err
}

func (s *screen) print(text string) { _, _ = s.Write([]byte(text)) }

// style is the parameter of a terminal's SGR sequence.
type style string

const (
	plain   style = ""
	bold    style = "1"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	magenta style = "35"
)

func (s *screen) paint(st style, text string) string {
	if !s.colour || st == plain {
		return text
	}
	return "\x1b[" + string(st) + "m" + text + "\x1b[0m"
}

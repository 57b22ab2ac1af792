package cli

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

func synopsis(name string) string {
	return fmt.Sprintf("Usage: %s %s [flags]", name, strings.Join(commandNames(), "|"))
}

func help(name string, flags *flag.FlagSet) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s\n\nCommands:\n", synopsis(name))
	for _, c := range commands {
		fmt.Fprintf(w, "  %s\t%s\n", c.name, c.about)
	}
	fmt.Fprint(w, "\nFlags:\n")
	flags.VisitAll(func(f *flag.Flag) {
		value, about := flag.UnquoteUsage(f)
		if owners := commandsWith(f.Name); owners != nil {
			about = strings.Join(owners, ", ") + ": " + about
		}
		if !slices.Contains([]string{"", "0", "0s", "false"}, f.DefValue) {
			about += " (default " + f.DefValue + ")"
		}
		fmt.Fprintf(w, "  --%s\t%s\n", strings.TrimSpace(f.Name+" "+value), about)
	})
	fmt.Fprint(w, "\nExit codes: 0 success, 1 failure, 2 bad arguments, 3 changes found, 130 stopped.\n")
	_ = w.Flush() // a strings.Builder takes every write
	return b.String()
}

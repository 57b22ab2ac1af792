// Package docs_test keeps the manual true.
package docs_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func pages(t *testing.T) map[string]string {
	t.Helper()
	names, _ := filepath.Glob("*.md")
	texts := map[string]string{}
	for _, name := range append(names, "../README.md") {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		texts[name] = string(text)
	}
	return texts
}

// Each Go block is a whole file, and is compiled as a package of this module.
func TestCodeCompiles(t *testing.T) {
	dir, files, args := t.TempDir(), map[string]string{}, []string{}
	for name, text := range pages(t) {
		for i, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(text, -1) {
			pkg := fmt.Sprintf("%s-%d", strings.TrimSuffix(filepath.Base(name), ".md"), i+1)
			shown, _ := filepath.Abs(filepath.Join(pkg, "block.go"))
			files[shown], args = filepath.Join(dir, pkg+".go"), append(args, "./"+pkg)
			if err := os.WriteFile(files[shown], []byte(block[1]), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	if len(args) < 2 {
		t.Fatal("found too few Go blocks")
	}
	overlay, _ := json.Marshal(map[string]map[string]string{"Replace": files})
	path := filepath.Join(dir, "overlay.json")
	if err := os.WriteFile(path, overlay, 0o600); err != nil {
		t.Fatal(err)
	}
	// Listing export data compiles without linking.
	list := exec.CommandContext(t.Context(), "go", append([]string{"list", "-export", "-overlay", path}, args...)...)
	if out, err := list.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for name, text := range pages(t) {
		prose := regexp.MustCompile("(?s)```.*?```").ReplaceAllString(text, "")
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(prose, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(name), link[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

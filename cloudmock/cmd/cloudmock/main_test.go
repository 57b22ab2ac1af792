package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// TestMain lets a test start its own binary as the command.
func TestMain(m *testing.M) {
	if os.Getenv("CLOUDMOCK_TEST_AS_COMMAND") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func TestServesOnLoopbackUntilASignal(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send these signals")
	}
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		command := exec.CommandContext(t.Context(), os.Args[0], "-listen", ":0")
		command.Env = append(os.Environ(), "CLOUDMOCK_TEST_AS_COMMAND=1")
		stdout, err := command.StdoutPipe()
		if err != nil {
			t.Fatal(err)
		}
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		lines := bufio.NewScanner(stdout)
		lines.Scan()
		url := regexp.MustCompile(`http://127\.0\.0\.1:[1-9]\d*$`).FindString(lines.Text())
		if url == "" {
			t.Fatalf("no URL on loopback in %q", lines.Text())
		}
		if lines.Scan(); !strings.Contains(lines.Text(), "signatures are not checked") {
			t.Errorf("no warning in %q", lines.Text())
		}
		expect(t, url+"?Version=2016-11-15&Action=CreateVpc&CidrBlock=10.0.0.0/16", "<vpcId>vpc-")
		expect(t, url+"?Version=2015-12-01&Action=DescribeTargetGroups", "<DescribeTargetGroupsResult>")
		if err := command.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		if err := command.Wait(); err != nil {
			t.Errorf("after %v: %v", signal, err)
		}
	}
}

func expect(t *testing.T, url, want string) {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, err := io.ReadAll(response.Body); !strings.Contains(string(body), want) {
		t.Errorf("got %s, %v; want %s in it", body, err, want)
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for args, want := range map[string]string{"-listen 4566": "HOST:PORT", "-colour": "-colour", "serve": `"serve"`} {
		if err := run(t.Context(), strings.Fields(args), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s in it", args, err, want)
		}
	}
}

func TestHelpGivesTheLoopbackDefault(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), []string{"-help"}, &out); err != nil || !strings.Contains(out.String(), `default "127.0.0.1:`) {
		t.Errorf("got %v and %s", err, &out)
	}
}

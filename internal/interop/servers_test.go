//go:build interop

package interop

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
)

const region = "us-east-1"

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		tb.Fatalf("%v; install it from conda-forge", err)
	}
	return path
}

// environment holds nothing of the user's AWS configuration.
func environment(home string) []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "AWS_EC2_METADATA_DISABLED=true",
		"AWS_ACCESS_KEY_ID=dummy", "AWS_SECRET_ACCESS_KEY=dummy", "AWS_REGION=" + region,
	}
}

func config(endpoint string) aws.Config {
	return aws.Config{
		Region: region, BaseEndpoint: &endpoint,
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: "dummy", SecretAccessKey: "dummy"}, nil
		}),
	}
}

// startMock builds and runs the mock's server, and returns its URL.
func startMock(tb testing.TB) string {
	tb.Helper()
	binary := filepath.Join(tb.TempDir(), "cloudmock")
	build := exec.CommandContext(tb.Context(), "go", "build", "-o", binary, "github.com/trueup/trueup/cloudmock/cmd/cloudmock")
	if out, err := build.CombinedOutput(); err != nil {
		tb.Fatalf("%v\n%s", err, out)
	}
	port := freePort()
	return startServer(tb, port, binary, "-listen", "127.0.0.1:"+port)
}

// startMoto runs moto, and returns its URL.
func startMoto(tb testing.TB) string {
	tb.Helper()
	port := freePort()
	return startServer(tb, port, program(tb, "moto_server"), "-H", "127.0.0.1", "-p", port)
}

func freePort() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	port := listener.Addr().(*net.TCPAddr).Port
	check(listener.Close())
	return strconv.Itoa(port)
}

// startServer runs a program until the test ends, and waits for it to listen.
func startServer(tb testing.TB, port, path string, args ...string) string {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), path, args...)
	cmd.Env = environment(tb.TempDir())
	check(cmd.Start())
	tb.Cleanup(func() { _ = cmd.Wait() }) // The test's context has killed it by now.
	for deadline := time.Now().Add(45 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
			check(conn.Close())
			return "http://127.0.0.1:" + port
		}
	}
	tb.Fatalf("%s did not listen on port %s", path, port)
	return ""
}

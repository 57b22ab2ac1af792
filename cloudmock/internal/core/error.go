package core

import (
	"fmt"
	"net/http"
)

// Error is a refusal, as it travels on the wire.
type Error struct {
	Code    string
	Message string
	Status  int
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// Errorf returns a refusal with HTTP status 400.
func Errorf(code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Status: http.StatusBadRequest}
}

// CodeNotModelled is the mock's own code for what it cannot answer as AWS would.
const CodeNotModelled = "NotModelled"

// NotModelled returns the refusal of something that AWS has and the mock lacks.
// Its status is one that no SDK retries.
func NotModelled(format string, args ...any) error {
	return &Error{
		Code:    CodeNotModelled,
		Message: "cloudmock does not model " + fmt.Sprintf(format, args...),
		Status:  http.StatusNotImplemented,
	}
}

// Source: EC2 API reference, "Error codes".
var errDryRun = &Error{
	Code:    "DryRunOperation",
	Message: "Request would have succeeded, but DryRun flag is set.",
	Status:  http.StatusPreconditionFailed,
}

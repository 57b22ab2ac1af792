package cloudmock

import (
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/trueup/trueup/cloudmock/internal/core"
	"github.com/trueup/trueup/cloudmock/internal/mockec2"
	"github.com/trueup/trueup/cloudmock/internal/mockelbv2"
	"github.com/trueup/trueup/cloudmock/internal/wire"
)

// ServeHTTP speaks the EC2 and ELBv2 query protocols, by POST or GET on any path,
// so that any AWS client can use the cloud as its endpoint.
//
// Signatures are not checked. The region is that of the request's credential
// scope. An access key of 12 digits is the ID of an account of its own; any other
// key sees the account of [Cloud.Config], and an unsigned request its region too.
//
// A request is refused if it has over 1 MiB or 20,000 parameters, a list index
// over 20,000, or a name nested over 16 deep. Characters that XML cannot carry,
// such as NUL, are stored as sent and shown in replies as U+FFFD. When a reply is
// to be lost, the connection is closed without an answer.
func (c *Cloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	call := wireCall{credential: credentialIn(r.Header.Get("Authorization"))}
	output, err := c.serve(r, &call)
	var refusal *core.Error
	switch id := c.newRequestID(); {
	case err == nil:
		respond(w, http.StatusOK, id, call.protocol().Reply(call.action, id, output))
	case errors.As(err, &refusal):
		respond(w, refusal.Status, id, call.protocol().Refusal(id, refusal))
	default:
		hangUp(w)
	}
}

// wireCall is what is known of a request so far.
type wireCall struct {
	credential
	action, version string
}

// protocol returns the dialect to answer in, even if the request was unreadable.
// Other services, such as STS, have ELBv2's shape of errors.
func (call *wireCall) protocol() *wire.Protocol {
	if call.version == wire.EC2.Version ||
		call.version != wire.ELBV2.Version && (call.service == "" || call.service == wire.EC2.SigningName) {
		return wire.EC2
	}
	return wire.ELBV2
}

var apiByVersion = map[string]*core.API{wire.EC2.Version: mockec2.API, wire.ELBV2.Version: mockelbv2.API}

func (c *Cloud) serve(r *http.Request, call *wireCall) (any, error) {
	form, err := readForm(r)
	if err != nil {
		return nil, err
	}
	call.action, call.version = form.Action, form.Version
	if form.Credential != "" {
		call.credential = parseCredential(form.Credential)
	}
	req, err := call.decode(form)
	if err != nil {
		return nil, err
	}
	if req.scope, err = call.scope(c.options); err != nil {
		return nil, err
	}
	return c.dispatch(r.Context(), req)
}

func (call *wireCall) decode(form *wire.Form) (req request, err error) {
	api := apiByVersion[call.version]
	switch {
	case call.action == "":
		return req, core.Errorf("MissingAction", "The request must contain the parameter Action")
	case call.version == "":
		return req, core.Errorf("MissingParameter", "The request must contain the parameter Version: %s for EC2, %s for ELBv2",
			wire.EC2.Version, wire.ELBV2.Version)
	case api == nil:
		return req, core.NotModelled("%.100s of the API version %.100s; it has EC2 (%s) and ELBv2 (%s)",
			call.action, call.version, wire.EC2.Version, wire.ELBV2.Version)
	}
	op := api.Operations[call.action]
	if op == nil {
		// If AWS has the operation, dispatch refuses and records it as it does in process.
		return request{api: api, operation: strings.Clone(call.action)}, call.protocol().CheckAction(call.action)
	}
	input, err := call.protocol().Decode(form, op.Input)
	return request{api: api, operation: op.Name, input: input}, err
}

var (
	errTooLarge = &core.Error{
		Code: "RequestEntityTooLarge", Message: "The request is larger than 1 MiB.", Status: http.StatusRequestEntityTooLarge,
	}
	errMethod = &core.Error{
		Code: "MethodNotAllowed", Message: "The method must be POST or GET.", Status: http.StatusMethodNotAllowed,
	}
)

func readForm(r *http.Request) (*wire.Form, error) {
	if r.Method != http.MethodPost && r.Method != http.MethodGet {
		return nil, errMethod
	}
	room := int64(wire.MaxBytes - len(r.URL.RawQuery))
	if room < 0 || r.ContentLength > room {
		return nil, errTooLarge
	}
	if r.Body == nil {
		return wire.Parse(r.URL.RawQuery)
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, room+1))
	switch {
	case err != nil:
		return nil, core.Errorf("MalformedQueryString", "The request's body could not be read: %v", err)
	case int64(len(body)) > room:
		return nil, errTooLarge
	case r.URL.RawQuery == "":
		return wire.Parse(string(body))
	}
	return wire.Parse(r.URL.RawQuery + "&" + string(body))
}

func respond(w http.ResponseWriter, status int, requestID string, body []byte) {
	header := w.Header()
	header.Set("Content-Type", "text/xml;charset=UTF-8")
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("X-Amzn-Requestid", requestID)
	if status == http.StatusMethodNotAllowed {
		header.Set("Allow", "GET, POST")
	}
	w.WriteHeader(status)
	_, _ = w.Write(body) // There is nobody to tell that the client has left.
}

func hangUp(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(http.ErrAbortHandler) // HTTP/2 has no connection to take; its server resets the stream.
	}
	_ = conn.Close()
}

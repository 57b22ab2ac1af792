package cloudmock

import (
	"context"
	"fmt"

	"github.com/trueup/trueup/cloudmock/internal/core"
)

// request is one attempt at a call, however it arrived.
type request struct {
	scope
	api       *core.API
	operation string
	input     any // the SDK's input struct, which nobody changes from here on
}

// dispatch answers and records a request. Every call passes through here, and
// no lock is held at this level. A refusal is a *core.Error; any other error
// means that no reply arrived.
func (c *Cloud) dispatch(ctx context.Context, req request) (any, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return c.intercepted(ctx, req, func() (any, error) {
		output, err := c.answer(ctx, req)
		c.record(req, err)
		return output, err
	})
}

func (c *Cloud) answer(ctx context.Context, req request) (any, error) {
	op := req.api.Operations[req.operation]
	if op == nil {
		return nil, core.NotModelled("the operation %s of %s", req.operation, req.api.Name)
	}
	return op.Run(ctx, c.region(req.scope), req.input)
}

func (c *Cloud) newRequestID() string {
	return fmt.Sprintf("00000000-0000-4000-8000-%012x", c.requests.Add(1))
}

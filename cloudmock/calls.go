package cloudmock

import (
	"slices"

	"github.com/trueup/trueup/cloudmock/internal/core"
)

// Call is one request that reached the mock. Each retry is a call of its own.
type Call struct {
	// Service is "ec2" or "elbv2".
	Service string
	// Operation is AWS's name for it, such as "CreateVpc".
	Operation string
	// Write is true if the operation is one that changes things, even if this
	// call was refused.
	Write bool
	// Input is a copy of the SDK's input as AWS would have received it, such as
	// an *ec2.CreateVpcInput.
	Input any
	// Err is the refusal as a smithy.APIError, or nil.
	Err error
}

// Calls returns the calls since [New] or [Cloud.ResetCalls], in the order in
// which they were answered.
func (c *Cloud) Calls() []Call {
	c.mu.Lock()
	calls := slices.Clone(c.calls)
	c.mu.Unlock()
	for i := range calls {
		calls[i].Input = core.Copy(calls[i].Input)
	}
	return calls
}

// ResetCalls forgets the calls so far. The resources stay.
func (c *Cloud) ResetCalls() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls = nil
}

func (c *Cloud) record(req request, err error) {
	call := Call{
		Service:   req.api.Name,
		Operation: req.operation,
		Write:     core.IsWrite(req.operation),
		Input:     req.input,
		Err:       sdkError(req.api, err),
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls = append(c.calls, call)
}

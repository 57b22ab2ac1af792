package cloudmock

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/trueup/trueup/cloudmock/internal/core"
)

// Options configure a [Cloud]. The zero value works.
type Options struct {
	// Region is the region of [Cloud.Config]. The default is us-east-1. A client
	// that is set to another region sees separate resources.
	Region string
	// AccountID is the account of [Cloud.Config]. The default is 123456789012.
	AccountID string
	// Seed decides the IDs and ARNs: the same seed and calls give the same ones.
	Seed int64
}

// Cloud is an in-memory AWS. It is safe for concurrent use, starts no goroutine
// and needs no closing.
type Cloud struct {
	options  Options
	requests atomic.Uint64

	mu      sync.Mutex
	regions map[scope]*core.Region
	calls   []Call

	interceptors []*interceptor // replaced, never changed in place
}

// scope says whose resources a call acts on.
type scope struct {
	account, region string
}

// New returns an empty cloud.
func New(options Options) *Cloud {
	options.Region = cmp.Or(options.Region, "us-east-1")
	options.AccountID = cmp.Or(options.AccountID, "123456789012")
	return &Cloud{options: options, regions: map[scope]*core.Region{}}
}

func (c *Cloud) region(s scope) *core.Region {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.regions[s] == nil {
		c.regions[s] = core.NewRegion(s.account, s.region, core.Settings{Seed: c.options.Seed})
	}
	return c.regions[s]
}

package mockelbv2

import (
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/cloudmock/internal/store"
)

type target struct {
	types.TargetDescription
}

var (
	targets       = store.NewTable[target]()
	targetsByPort = store.NewIndex(targets, func(t target) []string { return []string{fmt.Sprint(*t.Id, " ", *t.Port)} })
)

// isALBTarget reports whether a port of an Application Load Balancer is registered in a group of type alb.
func (s Service) isALBTarget(arn string, port int32) bool {
	_, ok := targetsByPort.First(s.DB, fmt.Sprint(arn, " ", port))
	return ok
}

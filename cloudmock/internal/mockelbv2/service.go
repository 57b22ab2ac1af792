// Package mockelbv2 models Elastic Load Balancing v2, with one file for each
// type of resource.
//
// A resource type declares a [kind], which gives it ARNs and tags, and registers
// its operations with [core.Register]. Source comments use these words:
//
//   - case: the ID of a behaviour case.
//   - suite: a check in github.com/aws/aws-emulator-evaluation-suite, behavioral/elbv2.
//   - preflight: a rule in github.com/badmintoncryer/cdk-preflight, rules/elbv2,
//     which gives AWS's message but not its code.
//   - drift corpus: the live groups in github.com/go-to-k/cdk-real-drift, tests/corpus.
//   - inferred: no evidence was found, and the rule follows its neighbours.
package mockelbv2

import (
	"reflect"
	"sync"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/smithy-go"

	"github.com/trueup/trueup/cloudmock/internal/core"
	"github.com/trueup/trueup/cloudmock/internal/mockec2"
)

// API holds the modelled operations.
var API = &core.API{Name: "elbv2"}

// Service is ELBv2 in one region.
type Service struct{ *core.Region }

func (s Service) ec2() mockec2.Service { return mockec2.Service(s) }

func invalid(format string, args ...any) error {
	return core.Errorf("ValidationError", format, args...)
}

func misconfigured(format string, args ...any) error {
	return core.Errorf("InvalidConfigurationRequest", format, args...)
}

// exceptions makes each of the SDK's error types, by its code on the wire.
var exceptions = sync.OnceValue(func() map[string]func() any {
	byCode := map[string]func() any{}
	for _, entry := range elbv2.TypeRegistry.Entries {
		if exception, ok := entry.New().(smithy.APIError); ok {
			byCode[exception.ErrorCode()] = entry.New
		}
	}
	return byCode
})

// Exception returns a refusal as the SDK's own type for its code, or nil if the
// SDK has none.
func Exception(refusal *core.Error) error {
	create := exceptions()[refusal.Code]
	if create == nil {
		return nil
	}
	exception, message := create(), refusal.Message
	reflect.ValueOf(exception).Elem().FieldByName("Message").Set(reflect.ValueOf(&message))
	return exception.(error)
}

// Package wire speaks the service's side of the EC2 and ELBv2 query protocols:
// it reads a form into the SDK's input struct, and writes the SDK's output struct
// as XML. Every name comes from the SDK's schemas at run time, so it serves any
// operation that the SDK has.
package wire

import (
	_ "embed"
	"strings"

	ec2schemas "github.com/aws/aws-sdk-go-v2/service/ec2/schemas"
	elbv2schemas "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/schemas"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/traits"

	"github.com/trueup/trueup/cloudmock/internal/core"
)

// Protocol is one service's dialect.
// Source: smithy.io/2.0/aws/protocols, "AWS query protocol" and "AWS EC2 query protocol".
type Protocol struct {
	// Version is the value of the Version parameter that selects the service.
	Version string
	// SigningName is the service's name in a credential scope.
	SigningName string

	namespace string
	actions   string // one a line
	// The codes for a parameter that does not exist and for a value of the wrong type.
	unknownCode, invalidCode string
}

// The SDK can list its operations only through reflection on its clients' methods,
// which would keep all of them in every program that links the mock.
//
//go:generate go test -run TestActionsAreTheSDKs . -update
var (
	//go:embed actions_ec2.txt
	ec2Actions string
	//go:embed actions_elasticloadbalancing.txt
	elbv2Actions string
)

// The two dialects.
var (
	EC2 = &Protocol{
		Version:     ec2schemas.AmazonEC2.Version,
		SigningName: "ec2",
		namespace:   namespaceOf(ec2schemas.AmazonEC2),
		actions:     ec2Actions,
		unknownCode: "UnknownParameter",
		invalidCode: "InvalidParameterValue",
	}
	ELBV2 = &Protocol{
		Version:     elbv2schemas.ElasticLoadBalancing_v10.Version,
		SigningName: "elasticloadbalancing",
		namespace:   namespaceOf(elbv2schemas.ElasticLoadBalancing_v10),
		actions:     elbv2Actions,
		unknownCode: "ValidationError",
		invalidCode: "ValidationError",
	}
)

func namespaceOf(service *smithy.ServiceSchema) string {
	namespace, _ := smithy.SchemaTrait[*traits.XMLNamespace](service.Schema)
	return namespace.URI
}

// CheckAction refuses a name that is none of the service's operations.
func (p *Protocol) CheckAction(action string) error {
	for known := range strings.FieldsSeq(p.actions) {
		if known == action {
			return nil
		}
	}
	return core.Errorf("InvalidAction", "The action %.100s is not valid for this web service.", action)
}

func xmlName(member *smithy.Schema) string {
	if name, ok := smithy.SchemaDirectTrait[*traits.XMLName](member); ok {
		return name.Name
	}
	return member.MemberName()
}

func (p *Protocol) parameterName(member *smithy.Schema) string {
	name := xmlName(member)
	if p == ELBV2 {
		return name
	}
	if own, ok := smithy.SchemaTrait[*traits.EC2QueryName](member); ok {
		return own.Name
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

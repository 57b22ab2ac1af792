package wire

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/smithy-go/middleware"

	"github.com/trueup/trueup/cloudmock/internal/core"
)

var update = flag.Bool("update", false, "rewrite the lists of actions")

// transport answers an SDK client's form with a body, without a network.
type transport func(form string) []byte

func (answer transport) Do(r *http.Request) (*http.Response, error) {
	form, err := io.ReadAll(r.Body)
	body := io.NopCloser(bytes.NewReader(answer(string(form))))
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: body, ContentLength: -1}, err
}

// operations returns the methods of the SDK's client by name.
func operations(p *Protocol, answer transport) (names []string, client reflect.Value) {
	cfg := aws.Config{Region: "us-east-1", HTTPClient: answer, RetryMaxAttempts: 1, BaseEndpoint: aws.String("http://127.0.0.1")}
	cfg.APIOptions = append(cfg.APIOptions, func(stack *middleware.Stack) error {
		_, _ = stack.Initialize.Remove("OperationInputValidation")
		return nil
	})
	if client = reflect.ValueOf(ec2.NewFromConfig(cfg)); p == ELBV2 {
		client = reflect.ValueOf(elbv2.NewFromConfig(cfg))
	}
	for i := range client.NumMethod() {
		if method := client.Type().Method(i); method.Type.IsVariadic() {
			names = append(names, method.Name)
		}
	}
	return names, client
}

func TestActionsAreTheSDKs(t *testing.T) {
	for _, p := range []*Protocol{EC2, ELBV2} {
		names, _ := operations(p, nil)
		want, file := strings.Join(names, "\n")+"\n", "actions_"+p.SigningName+".txt"
		if *update {
			if err := os.WriteFile(file, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		} else if p.actions != want {
			t.Errorf("%s is stale: run go generate ./cloudmock/internal/wire", file)
		}
	}
}

// populate gives every member a value of its own. A type that holds itself is cut short.
func populate(v reflect.Value, n *int, inside map[reflect.Type]bool) {
	*n++
	switch t := v.Type(); {
	case t == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.UnixMilli(1e12 + int64(*n)).UTC()))
	case t == reflect.TypeFor[[]byte]():
		v.SetBytes(fmt.Append([]byte{0, 255}, *n))
	case t.Kind() == reflect.Pointer && !inside[t.Elem()]:
		v.Set(reflect.New(t.Elem()))
		populate(v.Elem(), n, inside)
	case t.Kind() == reflect.Slice && !inside[t.Elem()]:
		v.Set(reflect.MakeSlice(t, 2, 2))
		populate(v.Index(0), n, inside)
		populate(v.Index(1), n, inside)
	case t.Kind() == reflect.Map:
		v.Set(reflect.ValueOf(map[string]string{"a<": "1", "b": "2&"}))
	case t.Kind() == reflect.Struct:
		inside[t] = true
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				populate(v.Field(i), n, inside)
			}
		}
		delete(inside, t)
	case t.Kind() == reflect.String:
		v.SetString(fmt.Sprint(" <é&amp;]]>\r\n\t+%\"'", *n, " "))
	case t.Kind() == reflect.Bool:
		v.SetBool(*n%2 == 0)
	case v.CanInt():
		v.SetInt(int64(*n))
	case v.CanFloat():
		v.SetFloat(float64(*n) + 0.5)
	}
}

func populated(pointer reflect.Type) reflect.Value {
	v := reflect.New(pointer).Elem()
	populate(v, new(int), map[reflect.Type]bool{})
	return v
}

func asJSON(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

func decode(p *Protocol, encoded string, input reflect.Type) (any, error) {
	form, err := Parse(encoded)
	if err != nil {
		return nil, err
	}
	return p.Decode(form, input)
}

// The SDK is the other side here, so an operation works on the wire before the mock has it.
func TestEveryOperationOfTheSDKMakesTheRoundTrip(t *testing.T) {
	for _, p := range []*Protocol{EC2, ELBV2} {
		var sent string
		var reply []byte
		names, client := operations(p, func(form string) []byte { sent = form; return reply })
		for _, name := range names {
			if name == "CopySnapshot" { // The SDK rewrites this input, to sign a URL into it.
				continue
			}
			method := client.MethodByName(name)
			input, output := populated(method.Type().In(1)), populated(method.Type().Out(0))
			reply = p.Reply(name, "id", output.Interface())
			results := method.Call([]reflect.Value{reflect.ValueOf(t.Context()), input})
			if got, want := asJSON(results[0].Interface()), asJSON(output.Interface()); got != want {
				t.Errorf("%s: the SDK read (error: %v)\n%.600s\nwant\n%.600s", name, results[1], got, want)
			}
			decoded, err := decode(p, sent, input.Type().Elem())
			if got, want := asJSON(decoded), asJSON(input.Interface()); got != want {
				t.Errorf("%s: decoded (error: %v)\n%.600s\nwant\n%.600s", name, err, got, want)
			}
		}
	}
}

var (
	describeVpcs = reflect.TypeFor[ec2.DescribeVpcsInput]()
	createRule   = reflect.TypeFor[elbv2.CreateRuleInput]()
)

func TestListsFollowTheirIndexes(t *testing.T) {
	got, err := decode(EC2, "VpcId.10=c&VpcId.9=b&VpcId.20000=d&VpcId.0=a", describeVpcs)
	if want := (&ec2.DescribeVpcsInput{VpcIds: []string{"a", "b", "c", "d"}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %s, %v", asJSON(got), err)
	}
	got, err = decode(ELBV2, "Tags=", createRule)
	if err != nil || got.(*elbv2.CreateRuleInput).Tags == nil {
		t.Errorf("an empty list came out as %s, %v", asJSON(got), err)
	}
}

var badForms = []struct {
	protocol   *Protocol
	form, code string
}{
	{EC2, "Colour=red", "UnknownParameter"},
	{EC2, "VpcId=a", "UnknownParameter"},
	{EC2, "Filter.1=a", "UnknownParameter"},
	{EC2, "MaxResults=5&MaxResults.x=5", "UnknownParameter"},
	{EC2, "MaxResults=5&MaxResults=6", "MalformedQueryString"},
	{EC2, "Action=A&Action=B", "MalformedQueryString"},
	{EC2, "MaxResults=2147483648", "InvalidParameterValue"},
	{EC2, "DryRun=perhaps", "InvalidParameterValue"},
	{EC2, "VpcId.4000000000=a", "InvalidParameterValue"},
	{EC2, "VpcId.-1=a", "InvalidParameterValue"},
	{EC2, "VpcId.01=a", "InvalidParameterValue"},
	{EC2, "NextToken=%zz", "MalformedQueryString"},
	{EC2, strings.Repeat("Filter.1.", 50) + "Name=a", "MalformedQueryString"},
	{EC2, strings.Repeat("&", maxParameters), "MalformedQueryString"},
	{ELBV2, "Tags.1.Key=a", "ValidationError"},
	{ELBV2, "Tags.member=a", "ValidationError"},
	{ELBV2, "Tags=&Tags.member.1.Key=a", "ValidationError"},
	{ELBV2, "Actions.member.1.AuthenticateOidcConfig.AuthenticationRequestExtraParams.entry.1=a", "ValidationError"},
	{ELBV2, "Actions.member.1.AuthenticateOidcConfig.AuthenticationRequestExtraParams.entry.1.kee=a", "ValidationError"},
}

var inputOf = map[*Protocol]reflect.Type{EC2: describeVpcs, ELBV2: createRule}

func TestBadFormsAreRefused(t *testing.T) {
	for _, bad := range badForms {
		var refusal *core.Error
		if _, err := decode(bad.protocol, bad.form, inputOf[bad.protocol]); !errors.As(err, &refusal) || refusal.Code != bad.code {
			t.Errorf("%.100s: got %v, want %s", bad.form, err, bad.code)
		}
	}
}

// FuzzDecode checks that any form is either refused in well-formed XML, or gives
// an input that can be written as such.
func FuzzDecode(f *testing.F) {
	for _, bad := range badForms {
		f.Add(bad.form[:min(len(bad.form), 200)])
	}
	f.Add("Filter.1.Name=%00%ff&Filter.1.Value.2=%3C&DryRun=true&MaxResults=5")
	f.Add("Actions.member.1.AuthenticateOidcConfig.AuthenticationRequestExtraParams.entry.1.key=%1b&Priority=1&Tags=")
	f.Fuzz(func(t *testing.T, form string) {
		for p, input := range inputOf {
			var body []byte
			var refusal *core.Error
			switch decoded, err := decode(p, form, input); {
			case err == nil:
				body = p.Reply("Echo", "id", decoded)
			case errors.As(err, &refusal) && len(refusal.Message) < 2000:
				body = p.Refusal("id", refusal)
			default:
				t.Fatalf("not a short refusal: %v", err)
			}
			if err := xml.Unmarshal(body, new(struct{})); err != nil {
				t.Fatalf("%v in %s", err, body)
			}
		}
	})
}

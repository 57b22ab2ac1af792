//go:build interop

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/trueup/trueup/cloudmock"
)

const testResync = 300 * time.Millisecond

// world is an API server, a mock server and the operator between them, all on loopback.
type world struct {
	kube client.Client
	mock *cloudmock.Cloud
	ec2  *ec2.Client
	elb  *elbv2.Client
}

func startWorld(t *testing.T) *world {
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	ctrl.SetLogger(klog.Background())
	mock := cloudmock.New(cloudmock.Options{Settle: time.Second})
	server := httptest.NewServer(mock)
	t.Cleanup(server.Close)

	cluster := startCluster(t)
	kube, err := client.New(cluster.Config, client.Options{Scheme: newScheme()})
	must(t, err)
	for _, object := range readObjects(t, "config/rbac.yaml") {
		must(t, kube.Create(t.Context(), object))
	}
	// The operator has only the rights that rbac.yaml gives it.
	account, err := cluster.AddUser(envtest.User{Name: "system:serviceaccount:trueup-system:trueup-operator"}, cluster.Config)
	must(t, err)

	s := settings{mockURL: server.URL, resync: testResync, callsPerSecond: 500, metricsAddress: "0", leaseNamespace: "trueup-system"}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		if err := run(t.Context(), s, func() (*rest.Config, error) { return account.Config(), nil }); err != nil {
			t.Errorf("the operator stopped: %v", err)
		}
	}()
	t.Cleanup(func() { <-stopped })
	return &world{kube: kube, mock: mock, ec2: ec2.NewFromConfig(mock.Config()), elb: elbv2.NewFromConfig(mock.Config())}
}

func startCluster(t *testing.T) *envtest.Environment {
	apiServer, err := exec.LookPath("kube-apiserver")
	must(t, err)
	etcd, err := exec.LookPath("etcd")
	must(t, err)
	cluster := &envtest.Environment{
		UseExistingCluster:       new(bool), // false, whatever the environment says
		ControlPlane:             envtest.ControlPlane{APIServer: &envtest.APIServer{Path: apiServer}, Etcd: &envtest.Etcd{Path: etcd}},
		ControlPlaneStartTimeout: time.Minute,
		CRDDirectoryPaths:        []string{"config/crd.yaml"},
		ErrorIfCRDPathMissing:    true,
	}
	cluster.ControlPlane.APIServer.Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	t.Cleanup(func() { must(t, cluster.Stop()) })
	_, err = cluster.Start()
	must(t, err)
	return cluster
}

func readObjects(t *testing.T, path string) []*unstructured.Unstructured {
	text, err := os.ReadFile(path)
	must(t, err)
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(string(text)))
	var objects []*unstructured.Unstructured
	for {
		object := &unstructured.Unstructured{}
		err := decoder.Decode(object)
		if errors.Is(err, io.EOF) {
			return objects
		}
		must(t, err)
		objects = append(objects, object)
	}
}

// createSample creates config/sample.yaml under another name.
func (w *world) createSample(t *testing.T, namespace, name string) *LoadBalancedService {
	sample := readObjects(t, "config/sample.yaml")[0]
	sample.SetNamespace(namespace)
	sample.SetName(name)
	must(t, w.kube.Create(t.Context(), sample, client.FieldValidation("Strict")))
	service := &LoadBalancedService{}
	must(t, w.kube.Get(t.Context(), client.ObjectKeyFromObject(sample), service))
	return service
}

func (w *world) patchSpec(t *testing.T, service *LoadBalancedService, spec string) {
	t.Helper()
	must(t, w.kube.Patch(t.Context(), service, client.RawPatch(types.MergePatchType, []byte(`{"spec":`+spec+`}`))))
}

// await reads service until its current generation has the reason, and returns the message.
func (w *world) await(t *testing.T, service *LoadBalancedService, reason string) (message string) {
	t.Helper()
	eventually(t, func() error {
		must(t, w.kube.Get(t.Context(), client.ObjectKeyFromObject(service), service))
		ready := meta.FindStatusCondition(service.Status.Conditions, conditionReady)
		if ready == nil || ready.Reason != reason || ready.ObservedGeneration != service.Generation {
			return fmt.Errorf("generation %d has the status %+v, want %s", service.Generation, service.Status, reason)
		}
		message = ready.Message
		return nil
	})
	ready, stalled := reason == reasonConverged, reason == reasonInvalidSpec || reason == reasonRefused
	if status := service.Status; status.ObservedGeneration != service.Generation ||
		meta.IsStatusConditionTrue(status.Conditions, conditionReady) != ready ||
		meta.IsStatusConditionTrue(status.Conditions, conditionStalled) != stalled {
		t.Fatalf("generation %d has the status %+v, want Ready %t and Stalled %t", service.Generation, status, ready, stalled)
	}
	return message
}

// route says where the load balancer with the DNS name sends traffic, as the cloud has it.
func (w *world) route(ctx context.Context, dnsName string) (string, error) {
	lbs, err := w.elb.DescribeLoadBalancers(ctx, &elbv2.DescribeLoadBalancersInput{})
	if err != nil {
		return "", err
	}
	var words []string
	for _, lb := range lbs.LoadBalancers {
		if *lb.DNSName != dnsName {
			continue
		}
		words = append(words, string(lb.State.Code))
		listeners, err := w.elb.DescribeListeners(ctx, &elbv2.DescribeListenersInput{LoadBalancerArn: lb.LoadBalancerArn})
		if err != nil {
			return "", err
		}
		for _, listener := range listeners.Listeners {
			health, err := w.elb.DescribeTargetHealth(ctx, &elbv2.DescribeTargetHealthInput{TargetGroupArn: listener.DefaultActions[0].TargetGroupArn})
			if err != nil {
				return "", err
			}
			words = append(words, fmt.Sprintf(":%d ->", *listener.Port))
			for _, member := range health.TargetHealthDescriptions {
				words = append(words, fmt.Sprintf("%s:%d", *member.Target.Id, *member.Target.Port))
			}
		}
	}
	return strings.Join(words, " "), nil
}

func (w *world) checkRoute(t *testing.T, service *LoadBalancedService, want string) error {
	got, err := w.route(t.Context(), service.Status.DNSName)
	if err == nil && got != want {
		return fmt.Errorf("%q leads to %q, want %q", service.Status.DNSName, got, want)
	}
	return err
}

// checkHolds checks that the cloud has the resources of so many samples, and no more.
func (w *world) checkHolds(t *testing.T, samples int) {
	t.Helper()
	vpcs, err := w.ec2.DescribeVpcs(t.Context(), &ec2.DescribeVpcsInput{})
	must(t, err)
	subnets, err := w.ec2.DescribeSubnets(t.Context(), &ec2.DescribeSubnetsInput{})
	must(t, err)
	lbs, err := w.elb.DescribeLoadBalancers(t.Context(), &elbv2.DescribeLoadBalancersInput{})
	must(t, err)
	groups, err := w.elb.DescribeTargetGroups(t.Context(), &elbv2.DescribeTargetGroupsInput{})
	must(t, err)
	got := [...]int{len(vpcs.Vpcs), len(subnets.Subnets), len(lbs.LoadBalancers), len(groups.TargetGroups)}
	if want := [...]int{samples, 2 * samples, samples, samples}; got != want {
		t.Fatalf("the cloud has %v VPCs, subnets, load balancers and groups, want %v", got, want)
	}
}

// counted sums the series of a counter in which some label has the value.
func counted(t *testing.T, name, value string) (sum float64) {
	families, err := metrics.Registry.Gather()
	must(t, err)
	for _, family := range families {
		for _, series := range family.GetMetric() {
			for _, label := range series.GetLabel() {
				if family.GetName() == name && label.GetValue() == value {
					sum += series.GetCounter().GetValue()
				}
			}
		}
	}
	return sum
}

func eventually(t *testing.T, check func() error) {
	t.Helper()
	deadline := time.Now().Add(20 * time.Second)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
		time.Sleep(25 * time.Millisecond)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

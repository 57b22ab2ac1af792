// Package clusterexample describes the stack of examples/cluster, so that tests can apply it too.
package clusterexample

import (
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks"
)

// Tasks describes a network of three zones, each with a public and a private subnet, a network load
// balancer for an API and an application load balancer with path rules.
func Tasks(region string, apiPort int32) []fi.Task {
	vpc := &tasks.VPC{Name: "main", CIDR: "172.20.0.0/16", EnableDNSHostnames: aws.Bool(true)}
	gateway := &tasks.InternetGateway{Name: "main", VPC: vpc}
	outbound := &tasks.RouteTable{Name: "public", VPC: vpc, Routes: []tasks.Route{{Destination: "0.0.0.0/0", InternetGateway: gateway}}}
	all := []fi.Task{vpc, gateway, outbound}

	var (
		public  []*tasks.Subnet
		servers []tasks.Target
	)
	for i, letter := range []string{"a", "b", "c"} {
		zone := region + letter
		front := &tasks.Subnet{
			Name: "public-" + letter, VPC: vpc, AvailabilityZone: zone, CIDR: fmt.Sprintf("172.20.%d.0/24", i),
			MapPublicIPOnLaunch: true, RouteTable: outbound,
		}
		address := &tasks.ElasticIP{Name: "nat-" + letter}
		nat := &tasks.NATGateway{Name: letter, Subnet: front, ElasticIP: address}
		routes := &tasks.RouteTable{Name: "private-" + letter, VPC: vpc, Routes: []tasks.Route{{Destination: "0.0.0.0/0", NATGateway: nat}}}
		back := &tasks.Subnet{Name: "private-" + letter, VPC: vpc, AvailabilityZone: zone, CIDR: fmt.Sprintf("172.20.%d.0/24", 10+i), RouteTable: routes}
		all, public = append(all, front, address, nat, routes, back), append(public, front)
		servers = append(servers, tasks.Target{ID: fmt.Sprintf("172.20.%d.10", 10+i)})
	}
	return slices.Concat(all, api(vpc, public, servers, apiPort), website(vpc, public))
}

func api(vpc *tasks.VPC, subnets []*tasks.Subnet, servers []tasks.Target, port int32) []fi.Task {
	group := &tasks.TargetGroup{
		Name: "api", VPC: vpc, Protocol: types.ProtocolEnumTcp, Port: port, TargetType: types.TargetTypeEnumIp,
		HealthCheckProtocol: types.ProtocolEnumHttps, HealthCheckPath: "/healthz", Targets: servers,
		Attributes: map[string]string{"deregistration_delay.timeout_seconds": "1"}, // short, to keep the example quick
	}
	lb := &tasks.LoadBalancer{
		Name: "api", Type: types.LoadBalancerTypeEnumNetwork, Subnets: subnets,
		Attributes: map[string]string{"load_balancing.cross_zone.enabled": "true"},
	}
	return []fi.Task{group, lb, &tasks.Listener{Name: "api", LoadBalancer: lb, Protocol: types.ProtocolEnumTcp, Port: 443, Action: tasks.Forward(group)}}
}

func website(vpc *tasks.VPC, subnets []*tasks.Subnet) []fi.Task {
	edge, nodes := &tasks.SecurityGroup{Name: "edge", VPC: vpc}, &tasks.SecurityGroup{Name: "nodes", VPC: vpc}
	edge.Ingress = []tasks.SecurityGroupRule{{Protocol: "tcp", FromPort: 80, CIDR: "0.0.0.0/0"}}
	edge.Egress = []tasks.SecurityGroupRule{{Protocol: "tcp", FromPort: 8080, Group: nodes}}
	nodes.Ingress = []tasks.SecurityGroupRule{{Protocol: "tcp", FromPort: 8080, Group: edge}}

	lb := &tasks.LoadBalancer{Name: "web", Subnets: subnets, SecurityGroups: []*tasks.SecurityGroup{edge}}
	listener := &tasks.Listener{
		Name: "web", LoadBalancer: lb, Protocol: types.ProtocolEnumHttp, Port: 80,
		Action: tasks.Action{Response: &tasks.FixedResponse{StatusCode: 404}},
	}
	all := []fi.Task{edge, nodes, lb, listener}
	for i, name := range []string{"app", "images"} {
		group := &tasks.TargetGroup{Name: name, VPC: vpc, Protocol: types.ProtocolEnumHttp, Port: 8080, TargetType: types.TargetTypeEnumIp}
		all = append(all, group, &tasks.ListenerRule{
			Name: name, Listener: listener, Priority: int32(10 * (i + 1)),
			Conditions: tasks.Conditions{Paths: []string{"/" + name + "/*"}}, Action: tasks.Forward(group),
		})
	}
	return all
}

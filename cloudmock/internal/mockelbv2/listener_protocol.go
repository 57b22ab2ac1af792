package mockelbv2

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// listenerProtocols has the protocols of each type of load balancer's listeners. Source: SDK, CreateListenerInput.
var listenerProtocols = map[types.LoadBalancerTypeEnum][]types.ProtocolEnum{
	types.LoadBalancerTypeEnumApplication: {"HTTP", "HTTPS"},
	types.LoadBalancerTypeEnumNetwork:     {"TLS", "TCP", "TCP_UDP", "UDP", "QUIC", "TCP_QUIC"},
}

func (l listener) isSecure() bool {
	return l.Protocol == types.ProtocolEnumHttps || l.Protocol == types.ProtocolEnumTls
}

func (l listener) carriesUDP() bool {
	return l.Protocol == types.ProtocolEnumUdp || l.Protocol == types.ProtocolEnumTcpUdp
}

func (l listener) carriesQUIC() bool {
	return l.Protocol == types.ProtocolEnumQuic || l.Protocol == types.ProtocolEnumTcpQuic
}

// configureListener returns e with the members that given has, apart from its actions.
func (s Service) configureListener(e entrance, given types.Listener) (entrance, error) {
	e.Port, e.Protocol = cmp.Or(given.Port, e.Port), cmp.Or(given.Protocol, e.Protocol)
	if err := cmp.Or(e.checkProtocol(), e.checkDatagrams(), e.checkALPN(given.AlpnPolicy)); err != nil {
		return e, err
	}
	if e.isSecure() {
		return s.secureListener(e, given)
	}
	// Source: SDK, ModifyListener.
	e.Certificates, e.certificates, e.SslPolicy, e.AlpnPolicy, e.MutualAuthentication = nil, nil, nil, nil, nil
	return e, e.checkPlain(given)
}

// Source: cases listener-needs-port-and-protocol, listener-tcp-on-alb, listener-http-on-nlb and listener-gateway.
func (e entrance) checkProtocol() error {
	switch allowed := listenerProtocols[e.balancer.Type]; {
	case e.balancer.isGateway() && (e.Port != nil || e.Protocol != ""):
		return invalid("A port or protocol cannot be specified for gateway listeners")
	case e.balancer.isGateway():
		return nil
	case e.Protocol == "":
		return invalid("A listener protocol must be specified")
	case e.Port == nil:
		return invalid("A listener port must be specified")
	case !slices.Contains(allowed, e.Protocol):
		return invalid("Listener protocol '%s' must be one of '%s'", e.Protocol, join(allowed))
	}
	return nil
}

// checkDatagrams checks that the load balancer can take UDP or QUIC.
// Source: cases listener-udp-dualstack-needs-source-nat and listener-quic-not-with-security-groups;
// Network Load Balancer guide, "Create a listener".
func (e entrance) checkDatagrams() error {
	switch b := e.balancer; {
	case e.carriesUDP() && b.isDualstack() && b.EnablePrefixForIpv6SourceNat != types.EnablePrefixForIpv6SourceNatEnumOn:
		return misconfigured("The specified listener protocol '%s' is not supported on load balancers using the 'dualstack' "+
			"IP address type when 'EnablePrefixForIpv6SourceNat' is set to 'off'", e.Protocol)
	case e.carriesQUIC() && (b.isDualstack() || len(b.SecurityGroups) > 0):
		return misconfigured("Listener protocol '%s' is not supported on load balancers that are dualstack or have security groups", e.Protocol)
	}
	return nil
}

// Source: cases listener-one-quic and listener-quic-not-beside-udp.
func (s Service) checkQUICNeighbours(e entrance) error {
	if !e.carriesQUIC() && !e.carriesUDP() {
		return nil
	}
	for _, other := range listenersByLoadBalancer.After(s.DB, *e.LoadBalancerArn, 0) {
		if *other.ListenerArn != *e.ListenerArn && (other.carriesQUIC() || other.carriesUDP() && e.carriesQUIC()) {
			return misconfigured("A load balancer cannot have a %s listener beside a %s listener", e.Protocol, other.Protocol)
		}
	}
	return nil
}

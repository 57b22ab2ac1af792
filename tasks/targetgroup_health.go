package tasks

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/trueup/trueup/fi"
	"github.com/trueup/trueup/tasks/awscall"
)

const trafficPort = "traffic-port"

var spacedSeparator = regexp.MustCompile(`\s*([,-])\s*`)

// prepareHealthCheck cleans the health check and, if the kind of group is known, completes it.
func prepareHealthCheck(t *TargetGroup, p *fi.Problems, known bool) {
	protocols := []types.ProtocolEnum{types.ProtocolEnumHttp, types.ProtocolEnumHttps}
	if !t.application() && t.TargetType != types.TargetTypeEnumAlb {
		protocols = append(protocols, types.ProtocolEnumTcp)
	}
	known = cleanEnum(p, "HealthCheckProtocol", &t.HealthCheckProtocol, protocols...) && known
	checkPort(p, "HealthCheckPort", t.HealthCheckPort)
	checkRange(p, "HealthyThreshold", t.HealthyThreshold, 2, 10)
	checkRange(p, "UnhealthyThreshold", t.UnhealthyThreshold, 2, 10)
	checkSeconds(p, "Interval", t.Interval, 5*time.Second, 300*time.Second)
	checkSeconds(p, "Timeout", t.Timeout, 2*time.Second, 120*time.Second)
	t.HealthCheckPath = strings.TrimSpace(t.HealthCheckPath)
	if path := t.HealthCheckPath; path != "" &&
		(path[0] != '/' || len(path) > 1024 || strings.ContainsFunc(path, func(r rune) bool { return r <= ' ' || r > '~' })) {
		p.Add("HealthCheckPath", fmt.Sprintf("%.60q is not a valid path", path),
			"start it with / and use up to 1024 ASCII characters without spaces")
	}
	t.Matcher = spacedSeparator.ReplaceAllString(strings.TrimSpace(t.Matcher), "$1")
	if known {
		completeHealthCheck(t, p)
		completeTiming(t, p)
	}
}

func completeHealthCheck(t *TargetGroup, p *fi.Problems) {
	setDefault(&t.HealthCheckEnabled, aws.Bool(!t.lambda()))
	setDefault(&t.HealthyThreshold, 5)
	setDefault(&t.UnhealthyThreshold, 2)
	switch {
	case t.lambda():
		forbid(p, "HealthCheckProtocol", t.HealthCheckProtocol != "", "a Lambda group")
		forbid(p, "HealthCheckPort", t.HealthCheckPort != 0, "a Lambda group")
	case t.application():
		setDefault(&t.HealthCheckProtocol, t.Protocol)
	case t.TargetType == types.TargetTypeEnumAlb:
		setDefault(&t.HealthCheckProtocol, types.ProtocolEnumHttp)
	default:
		setDefault(&t.HealthCheckProtocol, types.ProtocolEnumTcp)
	}
	if t.geneve() {
		setDefault(&t.HealthCheckPort, 80)
	}
	if !t.lambda() && !*t.HealthCheckEnabled {
		p.Add("HealthCheckEnabled", "only a Lambda group can turn its check off", "unset it")
	}
	if t.HealthCheckProtocol == types.ProtocolEnumTcp {
		const fix = "set HealthCheckProtocol to HTTP or HTTPS, or unset it"
		if t.HealthCheckPath != "" {
			p.Add("HealthCheckPath", "a TCP check has no path", fix)
		}
		if t.Matcher != "" {
			p.Add("Matcher", "a TCP check has no matcher", fix)
		}
		return
	}
	path, codes := t.defaultRequest()
	setDefault(&t.HealthCheckPath, path)
	setDefault(&t.Matcher, codes)
	checkMatcher(t, p)
}

func (t *TargetGroup) defaultRequest() (path, matcher string) {
	switch {
	case t.grpc():
		return "/AWS.ALB/healthcheck", "12"
	case t.network() || t.geneve():
		return "/", "200-399"
	}
	return "/", "200"
}

func checkMatcher(t *TargetGroup, p *fi.Problems) {
	least, most := 200, 499
	switch {
	case t.grpc():
		least, most = 0, 99
	case t.network():
		most = 599
	case t.geneve():
		most = 399
	}
	valid := func(text string) (int, bool) {
		code, err := strconv.Atoi(text)
		return code, err == nil && code >= least && code <= most && text == strconv.Itoa(code)
	}
	for item := range strings.SplitSeq(t.Matcher, ",") {
		first, last, isRange := strings.Cut(item, "-")
		if !isRange {
			last = first
		}
		from, fromOK := valid(first)
		if to, toOK := valid(last); !fromOK || !toOK || from > to {
			p.Add("Matcher", fmt.Sprintf("%.40q is not a code or range that this group can match", item),
				fmt.Sprintf(`use codes from %d to %d, written like "%[1]d,%[3]d" or "%[1]d-%[2]d"`, least, most, least+1))
			return
		}
	}
}

// completeTiming chooses an unset interval or timeout so that it agrees with the other.
func completeTiming(t *TargetGroup, p *fi.Problems) {
	interval, timeout, gap := 30*time.Second, 5*time.Second, time.Second
	switch {
	case t.lambda():
		interval, timeout = 35*time.Second, 30*time.Second
	case t.geneve():
		interval = 10 * time.Second
	case t.network() && t.HealthCheckProtocol == types.ProtocolEnumHttp:
		timeout, gap = 6*time.Second, 0
	case t.network():
		timeout, gap = 10*time.Second, 0
	}
	setDefault(&t.Interval, max(interval, t.Timeout+gap))
	setDefault(&t.Timeout, min(timeout, t.Interval-gap))
	if t.Timeout > t.Interval-gap {
		p.Add("Timeout", fmt.Sprintf("%v is too long for an Interval of %v", t.Timeout, t.Interval),
			fmt.Sprintf("use at most %v, or a longer Interval", (t.Interval-gap).Truncate(time.Second)))
	}
}

func (t *TargetGroup) checkPort() string {
	switch {
	case t.lambda():
		return ""
	case t.HealthCheckPort == 0:
		return trafficPort
	}
	return fmt.Sprint(t.HealthCheckPort)
}

// matcher tells gRPC codes, which end at 99, from HTTP codes by their length.
func matcher(codes string) *types.Matcher {
	if codes == "" {
		return nil
	}
	if strings.IndexAny(codes+",", ",-") <= 2 {
		return &types.Matcher{GrpcCode: &codes}
	}
	return &types.Matcher{HttpCode: &codes}
}

func (c elbClient) modifyHealthCheck(ctx context.Context, ch *fi.Change[TargetGroup]) error {
	have, want := ch.Actual, ch.Desired
	in := &elbv2.ModifyTargetGroupInput{
		TargetGroupArn:             &ch.ID,
		HealthCheckPort:            changed(have.checkPort(), want.checkPort()),
		HealthCheckIntervalSeconds: changed(seconds(have.Interval), seconds(want.Interval)),
		HealthCheckTimeoutSeconds:  changed(seconds(have.Timeout), seconds(want.Timeout)),
		HealthyThresholdCount:      changed(have.HealthyThreshold, want.HealthyThreshold),
		UnhealthyThresholdCount:    changed(have.UnhealthyThreshold, want.UnhealthyThreshold),
	}
	if aws.ToBool(have.HealthCheckEnabled) != aws.ToBool(want.HealthCheckEnabled) {
		in.HealthCheckEnabled = want.HealthCheckEnabled
	}
	if have.HealthCheckProtocol != want.HealthCheckProtocol {
		in.HealthCheckProtocol = want.HealthCheckProtocol
	}
	if want.HealthCheckProtocol != types.ProtocolEnumTcp {
		// AWS turns a TCP check into an HTTP or HTTPS one only if the same call has a path and a matcher.
		// A TCP check has neither, so both count as changed.
		path, codes := want.defaultRequest()
		in.HealthCheckPath = changed(have.HealthCheckPath, cmp.Or(want.HealthCheckPath, path))
		in.Matcher = matcher(aws.ToString(changed(have.Matcher, cmp.Or(want.Matcher, codes))))
	}
	_, err := awscall.Do(ctx, c.api.ModifyTargetGroup, in)
	return err
}

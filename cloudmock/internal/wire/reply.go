package wire

import (
	"encoding/xml"
	"net/http"

	"github.com/aws/smithy-go"

	"github.com/trueup/trueup/cloudmock/internal/core"
)

func newDocument() *encoder {
	return &encoder{buf: append(make([]byte, 0, 2048), xml.Header...)}
}

// Reply returns the body that carries a pointer to an SDK output struct.
func (p *Protocol) Reply(action, requestID string, output any) []byte {
	e, result := newDocument(), output.(smithy.Serializable)
	e.raw("<", action, `Response xmlns="`, p.namespace, `">`)
	if p == EC2 {
		e.element("requestId", requestID)
		if result.Serialize(e); e.root == nil {
			e.element("return", "true")
		}
	} else {
		e.raw("<", action, "Result>")
		result.Serialize(e)
		e.raw("</", action, "Result><ResponseMetadata>")
		e.element("RequestId", requestID)
		e.raw("</ResponseMetadata>")
	}
	e.raw("</", action, "Response>")
	return e.buf
}

// Refusal returns the body that carries an error.
func (p *Protocol) Refusal(requestID string, refusal *core.Error) []byte {
	e := newDocument()
	if p == EC2 {
		e.raw("<Response><Errors><Error>")
		e.element("Code", refusal.Code)
		e.element("Message", refusal.Message)
		e.raw("</Error></Errors>")
		e.element("RequestID", requestID)
		e.raw("</Response>")
		return e.buf
	}
	culprit := "Sender"
	if refusal.Status >= http.StatusInternalServerError {
		culprit = "Receiver"
	}
	e.raw(`<ErrorResponse xmlns="`, p.namespace, `"><Error>`)
	e.element("Type", culprit)
	e.element("Code", refusal.Code)
	e.element("Message", refusal.Message)
	e.raw("</Error>")
	e.element("RequestId", requestID)
	e.raw("</ErrorResponse>")
	return e.buf
}

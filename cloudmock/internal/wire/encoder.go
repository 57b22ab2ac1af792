package wire

import (
	"encoding/base64"
	"encoding/xml"
	"strconv"
	"time"

	"github.com/aws/smithy-go"
)

// encoder writes XML as an SDK struct serializes itself into it.
type encoder struct {
	// Left nil: neither service has unions, documents, sparse lists or numbers of
	// other sizes. The round trip of every operation in the tests checks that.
	smithy.ShapeSerializer

	buf  []byte
	open []string       // the elements to close; "" is the outermost struct, which has none
	root *smithy.Schema // of the outermost struct
}

func (e *encoder) Write(p []byte) (int, error) {
	e.buf = append(e.buf, p...)
	return len(p), nil
}

func (e *encoder) raw(parts ...string) {
	for _, part := range parts {
		e.buf = append(e.buf, part...)
	}
}

// element writes text that stays text. What XML 1.0 cannot carry in any form
// (invalid UTF-8, and control characters but tab, CR and LF) becomes U+FFFD, since
// a strict parser would refuse the whole reply.
func (e *encoder) element(name, text string) {
	e.raw("<", name, ">")
	if isPlain(text) {
		e.raw(text)
	} else {
		_ = xml.EscapeText(e, []byte(text)) // Write cannot fail.
	}
	e.raw("</", name, ">")
}

func isPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '<' || c == '>' || c == '&' {
			return false
		}
	}
	return true
}

func (e *encoder) push(name string) {
	e.open = append(e.open, name)
	e.raw("<", name, ">")
}

func (e *encoder) pop() {
	last := len(e.open) - 1
	if name := e.open[last]; name != "" {
		e.raw("</", name, ">")
	}
	e.open = e.open[:last]
}

func (e *encoder) WriteStruct(s *smithy.Schema) {
	if len(e.open) == 0 {
		e.root, e.open = s, append(e.open, "")
		return
	}
	e.push(xmlName(s))
}

func (e *encoder) CloseStruct()               { e.pop() }
func (e *encoder) WriteList(s *smithy.Schema) { e.push(xmlName(s)) }
func (e *encoder) CloseList()                 { e.pop() }
func (e *encoder) WriteMap(s *smithy.Schema)  { e.push(xmlName(s)) }

func (e *encoder) WriteKey(s *smithy.Schema, key string) {
	e.closeEntry()
	e.push("entry")
	e.WriteString(s, key)
}

func (e *encoder) CloseMap() {
	e.closeEntry()
	e.pop()
}

func (e *encoder) closeEntry() {
	if e.open[len(e.open)-1] == "entry" {
		e.pop()
	}
}

func (e *encoder) WriteString(s *smithy.Schema, v string) { e.element(xmlName(s), v) }
func (e *encoder) WriteBool(s *smithy.Schema, v bool)     { e.WriteString(s, strconv.FormatBool(v)) }
func (e *encoder) WriteInt32(s *smithy.Schema, v int32)   { e.WriteInt64(s, int64(v)) }
func (e *encoder) WriteInt64(s *smithy.Schema, v int64)   { e.WriteString(s, strconv.FormatInt(v, 10)) }

func (e *encoder) WriteFloat32(s *smithy.Schema, v float32) {
	e.WriteString(s, strconv.FormatFloat(float64(v), 'f', -1, 32))
}

func (e *encoder) WriteFloat64(s *smithy.Schema, v float64) {
	e.WriteString(s, strconv.FormatFloat(v, 'f', -1, 64))
}

func (e *encoder) WriteBlob(s *smithy.Schema, v []byte) {
	e.WriteString(s, base64.StdEncoding.EncodeToString(v))
}

func (e *encoder) WriteTime(s *smithy.Schema, v time.Time) {
	e.WriteString(s, v.UTC().Format("2006-01-02T15:04:05.000Z"))
}

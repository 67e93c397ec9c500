// {{banner}}

// Answer requests. Each is judged in a fixed order: its syntax, `fn`, the limits, the values of
// `args`, and only then the entry. Unmarshalling would hide repeated keys and lone surrogates.

package rt

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	maxRequestBytes = 256 << 20
	maxValueDepth   = 100_000
	maxJSONDepth    = 4 * maxValueDepth // A level of a value takes up to three of JSON.
)

var jsonWord = regexp.MustCompile(`^(null|true|false|-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?)$`)

// JSON is read as nil, a bool, a string, a jsonNumber, a []Data, or a *Made for an object.
type jsonNumber string

type reader struct {
	rest             string
	hasLoneSurrogate bool
}

func expect(isThere bool) {
	if !isThere {
		panic(failed("driver-not-object"))
	}
}

func (r *reader) skip(count int) string {
	expect(count >= 0 && count <= len(r.rest))
	skipped := r.rest[:count]
	r.rest = r.rest[count:]
	return skipped
}

func (r *reader) take(sign string) bool {
	for r.rest != "" && (r.rest[0] == ' ' || r.rest[0] == '\t' || r.rest[0] == '\r') {
		r.skip(1)
	}
	return strings.HasPrefix(r.rest, sign) && r.skip(len(sign)) == sign
}

func (r *reader) unit() rune {
	code, err := strconv.ParseUint(r.skip(4), 16, 16)
	expect(err == nil)
	return rune(code)
}

// What follows an opening quote.
func (r *reader) text() string {
	var text strings.Builder
	isSpecial := func(each rune) bool { return each < ' ' || each == '"' || each == '\\' }
	for {
		text.WriteString(r.skip(strings.IndexFunc(r.rest, isSpecial)))
		sign := r.skip(1)
		if sign == `"` {
			return text.String()
		}
		expect(sign == `\`)
		at := strings.Index(`"\/bfnrtu`, r.skip(1))
		expect(at >= 0)
		if at < 8 {
			text.WriteByte("\"\\/\b\f\n\r\t"[at])
			continue
		}
		code := r.unit()
		if utf16.IsSurrogate(code) {
			partner := rune(0)
			if strings.HasPrefix(r.rest, `\u`) && r.take(`\u`) {
				partner = r.unit()
			}
			code = utf16.DecodeRune(code, partner)
			r.hasLoneSurrogate = r.hasLoneSurrogate || code == utf8.RuneError
		}
		text.WriteRune(code)
	}
}

func (r *reader) members(closer string, depth int) *Made {
	if depth == maxJSONDepth {
		panic(failed("driver-too-deep"))
	}
	made := &Made{}
	for !r.take(closer) {
		expect(made.Values == nil || r.take(","))
		if closer == "}" {
			expect(r.take(`"`))
			made.Names = append(made.Names, r.text())
			expect(r.take(":"))
		}
		made.Values = append(made.Values, r.value(depth+1))
	}
	return made
}

func (r *reader) value(depth int) Data {
	switch {
	case r.take("{"):
		return r.members("}", depth)
	case r.take("["):
		return r.members("]", depth).Values
	case r.take(`"`):
		return r.text()
	}
	word := r.skip(strings.IndexAny(r.rest, ",]} \t\r"))
	expect(jsonWord.MatchString(word))
	switch word {
	case "null":
		return nil
	case "true", "false":
		return word == "true"
	}
	return jsonNumber(word)
}

// Of a repeated key, the last counts.
func member(object *Made, name string, otherwise Data) Data {
	for at := len(object.Names) - 1; at >= 0; at-- {
		if object.Names[at] == name {
			return object.Values[at]
		}
	}
	return otherwise
}

func readLimit(request *Made, key string, otherwise uint64) uint64 {
	given := member(request, key, strconv.FormatUint(otherwise, 10))
	digits, _ := given.(string)
	if number, is := given.(jsonNumber); is {
		digits = string(number)
	}
	limit, err := strconv.ParseUint(digits, 10, 53)
	if err != nil || len(digits) > 16 {
		panic(failed("driver-bad-limit", key))
	}
	return limit
}

func wanted[T any](json Data) T {
	value, is := json.(T)
	if !is {
		panic(failed("driver-bad-value"))
	}
	return value
}

func readTaggedNumber(text string) float64 {
	number := readNumeral(text)
	if text == "Infinity" || text == "-Infinity" {
		number = Choose(text[0] == '-', -Infinity, Infinity)
	}
	if number != number && text != "NaN" {
		panic(failed("driver-bad-number", quoted(text)))
	}
	return number
}

func readParts(json Data, depth int) []Data {
	parts := wanted[[]Data](json)
	if depth == maxValueDepth {
		panic(failed("driver-too-deep"))
	}
	return parts
}

func readFields(made *Made, json Data, depth int) Data {
	isSeen := map[string]bool{}
	for _, each := range readParts(json, depth) {
		pair := wanted[[]Data](each)
		if len(pair) != 2 {
			panic(failed("driver-bad-value"))
		}
		name := wanted[string](pair[0])
		if isSeen[name] {
			panic(failed("driver-repeated-field", quoted(name)))
		}
		isSeen[name] = true
		made.Names = append(made.Names, name)
		made.Values = append(made.Values, readTagged(pair[1], depth+1))
	}
	return made
}

func readItems(items []Data, depth int) []Data {
	for at, item := range items {
		items[at] = readTagged(item, depth)
	}
	return items
}

// The depth counts the lists, records and variants around this value.
func readTagged(json Data, depth int) Data {
	if _, is := json.(bool); is || json == nil {
		return json
	}
	object := wanted[*Made](json)
	has := func(name string) bool { return indexOf(object.Names, name) >= 0 }
	switch size := len(object.Names); {
	case has("v") && (size == 1 || size == 2 && has("f")):
		made := &Made{IsVariant: true, Name: wanted[string](member(object, "v", nil))}
		return readFields(made, member(object, "f", []Data{}), depth)
	case size != 1:
	case has("s"):
		return TextOf(wanted[string](object.Values[0]))
	case has("n"):
		return readTaggedNumber(wanted[string](object.Values[0]))
	case has("l"):
		return readItems(readParts(object.Values[0], depth), depth+1)
	case has("r"):
		return readFields(&Made{}, object.Values[0], depth)
	}
	panic(failed("driver-bad-value"))
}

func (cx *Call) writeTagged(reply *bytes.Buffer, data Data) {
	cx.CheckStack()
	switch data := data.(type) {
	case nil:
		reply.WriteString("null")
	case bool:
		reply.WriteString(strconv.FormatBool(data))
	case float64:
		reply.WriteString(`{"n":"` + Choose(data == 0 && math.Signbit(data), "-0", numeral(data)) + `"}`)
	case Text:
		reply.WriteString(`{"s":` + quoted(data.String()) + `}`)
	case []Data:
		reply.WriteString(`{"l":[`)
		for at, item := range data {
			reply.WriteString(Choose(at > 0, ",", ""))
			cx.writeTagged(reply, item)
		}
		reply.WriteString("]}")
	case *Made:
		reply.WriteString(Choose(data.IsVariant, `{"v":`+quoted(data.Name)+`,"f":[`, `{"r":[`))
		for at, name := range data.Names {
			reply.WriteString(Choose(at > 0, ",[", "[") + quoted(name) + ",")
			cx.writeTagged(reply, data.Values[at])
			reply.WriteString("]")
		}
		reply.WriteString("]}")
	}
}

// Dispatcher calls an entry. It takes a copy of the call, to keep on its own stack.
type Dispatcher func(cx Call, position float64, admitted Data) Data

func (p *Program) answer(reply *bytes.Buffer, line []byte, dispatch Dispatcher) (err error) {
	cx := p.call(0, 0)
	defer cx.Recover(&err)
	if len(line) > maxRequestBytes {
		panic(failed("driver-too-large"))
	}
	r := reader{rest: string(line) + " "}
	request, isObject := r.value(0).(*Made)
	expect(isObject && r.take("") && r.rest == "")
	if r.hasLoneSurrogate {
		panic(failed("driver-surrogate"))
	}
	name, isNamed := member(request, "fn", nil).(string)
	if !isNamed {
		panic(failed("driver-no-function"))
	}
	steps := readLimit(request, "steps", p.steps.Load())
	cx = p.call(steps, readLimit(request, "depth", p.depth.Load()))
	given, isList := member(request, "args", []Data{}).([]Data)
	if !isList {
		panic(failed("driver-bad-arguments"))
	}
	given = readItems(given, 0)
	for position, entry := range p.entries {
		if entry.name == name {
			admitted := cx.Admit(position, given)
			reply.WriteString(`{"ok":true,"value":`)
			cx.writeTagged(reply, dispatch(cx, float64(position), admitted))
			return nil
		}
	}
	panic(failed("entry-unknown-function", name))
}

// A line without its end. Of one that is too long, only enough is kept to tell.
func readLine(input *bufio.Reader) (line []byte, err error) {
	for err = bufio.ErrBufferFull; err == bufio.ErrBufferFull; {
		var piece []byte
		if piece, err = input.ReadSlice('\n'); len(line) <= maxRequestBytes {
			line = append(line, bytes.TrimSuffix(piece, []byte("\n"))...)
		}
	}
	return line, err
}

// How many bytes from the start are whole, well-formed characters.
func validBytes(line []byte) (count int) {
	for {
		code, size := utf8.DecodeRune(line[count:])
		if code == utf8.RuneError && size <= 1 {
			return count
		}
		count += size
	}
}

func (p *Program) streamError(key, subject string, err error) error {
	cause := "cause-other"
	switch {
	case errors.Is(err, os.ErrPermission):
		cause = "cause-denied"
	case errors.Is(err, syscall.EISDIR):
		cause = "cause-directory"
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		cause = "cause-full"
	}
	return p.errorOf(failed(key, p.render(subject), p.render(cause)))
}

// Serve answers the standard input, a line at a time, until it ends.
func (p *Program) Serve(dispatch Dispatcher) error {
	input := bufio.NewReaderSize(os.Stdin, 1<<16)
	for number, isLast := 1, false; !isLast; number++ {
		line, err := readLine(input)
		if isLast = err == io.EOF; err != nil && !isLast {
			return p.streamError("io-read", "subject-input", err)
		}
		if len(line) <= maxRequestBytes {
			if !utf8.Valid(line) {
				return p.errorOf(failedWith("driver-not-text", float64(number), float64(validBytes(line)+1)))
			}
			if number == 1 {
				line = bytes.TrimPrefix(line, []byte("\ufeff"))
			}
			if len(bytes.TrimLeft(line, " \t\r")) == 0 {
				continue
			}
		}
		var reply bytes.Buffer
		if refusal, is := p.answer(&reply, line, dispatch).(*Error); is {
			reply.Reset()
			reply.WriteString(`{"ok":false,"code":` + quoted(refusal.Code))
			reply.WriteString(`,"message":` + quoted(refusal.Message))
		}
		reply.WriteString("}\n")
		if _, err := reply.WriteTo(os.Stdout); err != nil {
			return p.streamError("io-write", "subject-output", err)
		}
	}
	return nil
}

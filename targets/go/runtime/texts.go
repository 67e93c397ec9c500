// Strings: Go's own, with their length in characters.
//
// A long one that came of joining lies in a room, whose free bytes on both sides go to the first
// join that needs them. No byte is written twice, so every string stays as it is.
// A join that finds its bytes taken, as after a cut, keeps its two parts until it is read whole.

// Text is an immutable string that knows its length in characters. Its zero value is empty.
type Text struct {
	utf8   string
	length int
	room   *room
}

type room struct {
	bytes      []byte
	first, end int
	parts      *parts
}

type parts struct {
	left, right Text
	once        sync.Once
	whole       string
}

// A character of a string outside ASCII, and its offset in bytes.
type cursor struct {
	utf8          string
	index, offset int
}

// Copying this many bytes, or stepping over this many characters, is not worth avoiding.
const short = 64

// How many joins deep a cut goes before it reads one whole.
const cutReach = 2

// TextOf takes a string of UTF-8.
func TextOf(text string) Text { return Text{text, utf8.RuneCountInString(text), nil} }

func (text Text) String() string {
	if text.isInParts() {
		return text.room.parts.joined()
	}
	return text.utf8
}

func (text Text) isInParts() bool { return len(text.utf8) < text.length }

func (text Text) whole() Text {
	if text.isInParts() {
		return Literal(text.String(), text.length)
	}
	return text
}

func (both *parts) joined() string {
	both.once.Do(func() {
		var whole strings.Builder
		for waiting := []Text{both.right, both.left}; len(waiting) > 0; {
			next := waiting[len(waiting)-1]
			if waiting = waiting[:len(waiting)-1]; next.isInParts() {
				waiting = append(waiting, next.room.parts.right, next.room.parts.left)
			} else {
				whole.WriteString(next.utf8)
			}
		}
		both.whole = whole.String()
	})
	return both.whole
}

// Len counts the characters.
func (text Text) Len() int { return text.length }

func (text *Text) freeze() { *text = Literal(text.String(), text.length) }

func Literal(text string, length int) Text { return Text{text, length, nil} }

func address(text string) uintptr { return *(*uintptr)(unsafe.Pointer(&text)) }

func (r *room) view(first, end int) string {
	bytes := r.bytes[first:end]
	return *(*string)(unsafe.Pointer(&bytes))
}

// Where a text that is not empty starts in its room.
func (text Text) place() int {
	return int(address(text.utf8) - uintptr(unsafe.Pointer(&text.room.bytes[0])))
}

func pair(left, right Text) Text {
	if left.length == 0 || right.length == 0 {
		return Choose(left.length == 0, right, left)
	}
	return Text{"", left.length + right.length, &room{parts: &parts{left: left, right: right}}}
}

// Concat keeps the part at the far end on top, where a cut finds it.
func Concat(left, right Text) Text {
	if left.length >= right.length && left.isInParts() {
		return pair(left.room.parts.left, grown(left.room.parts.right, right))
	}
	if left.length < right.length && right.isInParts() {
		return pair(grown(left, right.room.parts.left), right.room.parts.right)
	}
	return grown(left, right)
}

func grown(left, right Text) Text {
	if left.length == 0 || right.length == 0 || left.isInParts() || right.isInParts() {
		return pair(left, right)
	}
	size, length := len(left.utf8)+len(right.utf8), left.length+right.length
	if size <= short {
		return Text{left.utf8 + right.utf8, length, nil}
	}
	if r := left.room; r != nil && left.place()+len(left.utf8) == r.end &&
		r.end+len(right.utf8) <= len(r.bytes) {
		r.end += copy(r.bytes[r.end:], right.utf8)
		return Text{r.view(r.end-size, r.end), length, r}
	}
	if r := right.room; r != nil && right.place() == r.first && len(left.utf8) <= r.first {
		r.first -= copy(r.bytes[r.first-len(left.utf8):], left.utf8)
		return Text{r.view(r.first, r.first+size), length, r}
	}
	isEndTaken := left.room != nil && left.place()+len(left.utf8) < left.room.end
	isStartTaken := right.room != nil && right.place() > right.room.first
	if Choose(left.length >= right.length, isEndTaken, isStartTaken) {
		return pair(left, right)
	}
	spare := Choose(left.room == nil && right.room == nil, 0, size/2)
	r := &room{make([]byte, CountTo(float64(size))+2*spare), spare, spare + size, nil}
	copy(r.bytes[spare+copy(r.bytes[spare:], left.utf8):], right.utf8)
	return Text{r.view(r.first, r.end), length, r}
}

func joined(parts []Text, separator Text) Text {
	size, length := 0, 0
	for _, part := range parts {
		size += len(part.String()) + len(separator.String())
		length += part.length + separator.length
	}
	if size == 0 {
		return Text{}
	}
	var whole strings.Builder
	whole.Grow(size)
	for at, part := range parts {
		if at > 0 && separator.length > 0 {
			whole.WriteString(separator.String())
		}
		whole.WriteString(part.String())
	}
	return Text{whole.String(), length - separator.length, nil}
}

func Join(parts List[Text], separator Text) Text { return joined(window(parts), separator) }

// JoinParts grows a long part in place, so a template around a growing string stays linear.
func JoinParts(parts ...Text) Text {
	longest := 0
	for at, part := range parts {
		longest = Choose(part.length > parts[longest].length, at, longest)
	}
	if parts[longest].length <= short {
		return joined(parts, Text{})
	}
	before, after := joined(parts[:longest], Text{}), joined(parts[longest+1:], Text{})
	return Concat(Concat(before, parts[longest]), after)
}

// The offset of a character, from the nearer end or from one that was found lately.
func (cx *Call) offset(text Text, index int) int {
	if len(text.utf8) == text.length {
		return index
	}
	from := Choose(index <= text.length/2, cursor{}, cursor{"", text.length, len(text.utf8)})
	distance := func(to cursor) int { return Choose(index > to.index, index-to.index, to.index-index) }
	slot := -1
	if distance(from) > short/4 {
		for at := range cx.cursors {
			known := cx.cursors[at]
			if address(known.utf8) == address(text.utf8) && distance(known) < distance(from) {
				from, slot = known, at
			}
		}
		if slot < 0 || distance(from) > short {
			slot, cx.nextCursor = cx.nextCursor, (cx.nextCursor+1)%len(cx.cursors)
		}
		// A cursor may come from a longer string with the same start.
		if from.index > text.length {
			from = cursor{"", text.length, len(text.utf8)}
		}
	}
	offset := from.offset
	for at := from.index; at < index; at++ {
		offset += letterSize(text.utf8[offset])
	}
	for at := from.index; at > index; at-- {
		for offset--; !utf8.RuneStart(text.utf8[offset]); offset-- {
		}
	}
	if slot >= 0 {
		cx.cursors[slot] = cursor{text.utf8, index, offset}
	}
	return offset
}

func letterSize(first byte) int { return int("1111111111112234"[first>>4] - '0') }

func LetterAt(text Text, offset int) Text {
	rest := text.String()[offset:]
	return Text{rest[:letterSize(rest[0])], 1, nil}
}

// Near the top it goes by the parts. Only a cut far from both ends of a part needs `cx`.
func (cx *Call) cut(text Text, first, end, reach int) Text {
	if end-first == text.length {
		return text
	}
	if !text.isInParts() || reach == 0 {
		text = text.whole()
		return Text{text.utf8[cx.offset(text, first):cx.offset(text, end)], end - first, text.room}
	}
	left, right := text.room.parts.left, text.room.parts.right
	seam := left.length
	if end <= seam {
		return cx.cut(left, first, end, reach-1)
	}
	if first >= seam {
		return cx.cut(right, first-seam, end-seam, reach-1)
	}
	return pair(cx.cut(left, first, seam, reach-1), cx.cut(right, 0, end-seam, reach-1))
}

func Front(text Text) Text {
	if text.isInParts() {
		return (*Call)(nil).cut(text, 0, 1, cutReach)
	}
	return LetterAt(text, 0)
}

func Rest(text Text) Text {
	if text.isInParts() {
		return (*Call)(nil).cut(text, 1, text.length, cutReach)
	}
	return Text{text.utf8[letterSize(text.utf8[0]):], text.length - 1, text.room}
}

func (cx *Call) Char(text Text, position float64) Text {
	if !isPosition(position, text.length) {
		panic(badPosition("char", position, text.length))
	}
	if text.isInParts() {
		return cx.cut(text, int(position)-1, int(position), cutReach)
	}
	return LetterAt(text, cx.offset(text, int(position)-1))
}

func (cx *Call) Substring(text Text, first, last float64) Text {
	switch length := float64(text.length); {
	case !IsWhole(first) || !IsWhole(last):
		panic(failedWith("substring-fraction", Choose(IsWhole(first), last, first), length))
	case first < 1 || first > length+1:
		panic(failedWith("substring-start", first, length))
	case last < first-1 || last > length:
		panic(failedWith("substring-end", last, length, first))
	}
	return cx.cut(text, int(first)-1, int(last), cutReach)
}

func Contains(text, sought Text) bool { return strings.Contains(text.String(), sought.String()) }

func (cx *Call) BeginsWith(text, prefix Text) bool {
	if text.isInParts() && prefix.length <= text.length {
		text = cx.cut(text, 0, prefix.length, cutReach)
	}
	return strings.HasPrefix(text.String(), prefix.String())
}

func Split(text, separator Text) List[Text] {
	if separator.length == 0 {
		panic(failed("split-empty"))
	}
	text, separator = text.whole(), separator.whole()
	pieces := make([]Text, 0, strings.Count(text.utf8, separator.utf8)+1)
	for piece, rest, hasMore := "", text.utf8, true; hasMore; {
		piece, rest, hasMore = strings.Cut(rest, separator.utf8)
		if len(text.utf8) == text.length {
			pieces = append(pieces, Literal(piece, len(piece)))
		} else {
			pieces = append(pieces, TextOf(piece))
		}
	}
	return owned(pieces, 0)
}

func Decompose(text Text) List[Text] {
	letters := make([]Text, 0, text.length)
	for offset := range text.String() {
		letters = append(letters, LetterAt(text, offset))
	}
	return owned(letters, 0)
}

func CharCode(text Text) float64 {
	if text.length == 0 {
		panic(failed("code-of-empty"))
	}
	code, _ := utf8.DecodeRuneInString(Front(text).utf8)
	return float64(code)
}

func CharFromCode(code float64) Text {
	if !IsNat(code) || code > utf8.MaxRune || !utf8.ValidRune(rune(code)) {
		panic(failedWith(Choose(IsWhole(code), "code-range", "code-fraction"), code))
	}
	return Literal(string(rune(code)), 1)
}

func Hash256(text Text) Text {
	return TextOf(fmt.Sprintf("%x", sha256.Sum256([]byte(text.String()))))
}

func CompareTexts(left, right Text) float64 {
	return float64(strings.Compare(left.String(), right.String()))
}

func ByteLength(text Text) float64 { return float64(len(text.String())) }

func HashText(text Text) float64 {
	var mixed uint32
	for _, code := range text.String() {
		mixed = (mixed + uint32(code)) * 1000003
	}
	return float64(mixed * 1000003)
}

func (cx *Call) FindText(text, sought Text, start float64) float64 {
	first := math.Max(math.Ceil(start), 1)
	if !(first+float64(sought.length) <= float64(text.length)+1) {
		return 0
	}
	text, sought = text.whole(), sought.whole()
	skipped, _, isFound := strings.Cut(text.utf8[cx.offset(text, int(first)-1):], sought.utf8)
	if !isFound {
		return 0
	}
	return first + float64(utf8.RuneCountInString(skipped))
}

// The text as a string of JSON.
func quoted(text string) string {
	written := append(make([]byte, 0, len(text)+2), '"')
	for _, each := range []byte(text) {
		if each >= ' ' && each != '"' && each != '\\' {
			written = append(written, each)
		} else if at := strings.IndexByte("\"\\\b\f\n\r\t", each); at >= 0 {
			written = append(written, '\\', `"\bfnrt`[at])
		} else {
			written = fmt.Appendf(written, `\u%04x`, each)
		}
	}
	return string(append(written, '"'))
}

// Numbers. Arithmetic goes through functions, which Go inlines, since it would fold literals in a
// precision of its own. Each conversion to float64 rounds, so that nothing is fused.

const maxInteger = 1<<53 - 1

var NaN, Infinity, NegativeZero = math.NaN(), math.Inf(1), math.Copysign(0, -1)

func Add(left, right float64) float64 { return left + right }
func Sub(left, right float64) float64 { return left - right }
func Mul(left, right float64) float64 { return float64(left * right) }
func Div(left, right float64) float64 { return float64(left / right) }

func Mod(left, right float64) float64 {
	if left > 0 && right > 0 && IsInteger(left) && IsInteger(right) {
		return float64(int64(left) % int64(right))
	}
	return math.Mod(left, right)
}

func Floor(number float64) float64      { return math.Floor(number) }
func SquareRoot(number float64) float64 { return math.Sqrt(number) }

func SameNumber(left, right float64) bool {
	return math.Float64bits(left) == math.Float64bits(right) || left != left && right != right
}

func IsInteger(number float64) bool {
	return number >= -maxInteger && number <= maxInteger && float64(int64(number)) == number
}

func IsNat(number float64) bool   { return number >= 0 && IsInteger(number) }
func IsWhole(number float64) bool { return number-math.Floor(number) == 0 }

func Fits(number, limit float64) bool {
	return number <= limit && !math.Signbit(number) && float64(int64(number)) == number
}

func ToWhole(number float64) int64       { return int64(number) }
func WholeFits(number, limit int64) bool { return uint64(number) <= uint64(limit) }
func WholeAdd(left, right int64) int64   { return left + right }
func WholeSub(left, right int64) int64   { return left - right }
func WholeMul(left, right int64) int64   { return left * right }

// The divisor is 0 only on the side that Choose does not take.
func WholeDiv(left, right int64) int64 {
	if right == 0 {
		return 0
	}
	return int64(uint64(left) / uint64(right))
}

func WholeMod(left, right int64) int64 {
	if right == 0 {
		return 0
	}
	return int64(uint64(left) % uint64(right))
}

// CountTo gives how many whole numbers lie from 1 to last.
func CountTo(last float64) int {
	if last >= math.MaxInt32 {
		panic(failed("out-of-memory"))
	}
	return int(Choose(last >= 1, last, 0))
}

// CountOn gives what comes of adding 1 to a number, so many times over.
func CountOn(number, steps float64) float64 {
	if steps > 0 && number <= math.MaxInt32 && IsInteger(number) {
		return number + steps
	}
	// Only a step past a power of two can round.
	for steps > 0 && number+1 != number && number == number {
		_, exponent := math.Frexp(number)
		gap := Choose(number < 0, -number, math.Ldexp(1, exponent)-number)
		stride := math.Min(steps, math.Max(1, math.Ceil(gap)))
		stride = Choose(math.Abs(number) > maxInteger, 1, stride)
		number, steps = number+stride, steps-stride
	}
	return number
}

func word(number float64) uint32 {
	if !IsInteger(number) {
		number = Choose(number-number == 0, math.Mod(math.Floor(number), 1<<32), 0)
	}
	return uint32(int64(number))
}

func BitAnd(left, right float64) float64 { return float64(word(left) & word(right)) }
func BitOr(left, right float64) float64  { return float64(word(left) | word(right)) }
func BitXor(left, right float64) float64 { return float64(word(left) ^ word(right)) }

func shift(count float64) uint { return uint(Choose(count >= 0 && count < 32, count, 32)) }

func ShiftLeft(number, count float64) float64  { return float64(word(number) << shift(count)) }
func ShiftRight(number, count float64) float64 { return float64(word(number) >> shift(count)) }

// The text that ECMAScript gives a number.
func numeral(number float64) string {
	switch size := math.Abs(number); {
	case IsInteger(number):
		return strconv.FormatInt(int64(number), 10)
	case math.IsInf(number, 0):
		return Choose(number > 0, "Infinity", "-Infinity")
	case size >= 1e-6 && size < 1e21:
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return strings.Replace(strconv.FormatFloat(number, 'e', -1, 64), "e-0", "e-", 1)
}

func NumberText(number float64) Text {
	digits := numeral(number)
	return Literal(digits, len(digits))
}

var numeralPattern = regexp.MustCompile(`^[+-]?(\d+(\.\d+)?|\.\d+)([eE][+-]?\d+)?$`)

const blanks = "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008" +
	"\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"

// NaN if the text does not fit, and an infinity if the number is too large.
func readNumeral(digits string) float64 {
	if !numeralPattern.MatchString(digits) {
		return NaN
	}
	number, _ := strconv.ParseFloat(digits, 64)
	return number
}

func readNumber(text Text) (number float64, fault string) {
	number = readNumeral(strings.Trim(text.String(), blanks))
	return number, Choose(number != number, "malformed", Choose(math.IsInf(number, 0), "infinite", ""))
}

func IsNumber(text Text) bool {
	_, fault := readNumber(text)
	return fault == ""
}

func ToNumber(text Text) float64 {
	number, fault := readNumber(text)
	if fault != "" {
		panic(failed("to-number-"+fault, quoted(text.String())))
	}
	return number
}

func (cx *Call) NumberRefusal(text Text) Text {
	_, fault := readNumber(text)
	key := Choose(fault == "malformed", "refusal-malformed", "refusal-infinite")
	return TextOf(cx.program.render(key, quoted(text.String())))
}

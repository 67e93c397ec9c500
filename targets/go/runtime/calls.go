// Failures and limits. A failure is a panic until it reaches the exported function that was called.

// Error is the failure of a call.
type Error struct {
	Code    string
	Message string
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

type failure struct {
	key   string
	holes []string
}

// These two cost so little to raise that their tests are inlined.
type outOfSteps struct {
	name  string
	depth float64
}

type outOfDepth outOfSteps

func failed(key string, holes ...string) *failure { return &failure{key, holes} }

func failedWith(key string, numbers ...float64) *failure {
	holes := make([]string, len(numbers))
	for at, number := range numbers {
		holes[at] = numeral(number)
	}
	return &failure{key, holes}
}

func Failure(key string, texts []Text) any {
	holes := make([]string, len(texts))
	for at, text := range texts {
		holes[at] = text.String()
	}
	return &failure{key, holes}
}

var errStack = failed("host-stack")

// Call is the state of one call. It must stay on the stack, where it marks the start.
type Call struct {
	InClause           bool
	program            *Program
	steps, maxSteps    uint64
	maxDepth           float64
	isAdmitted, isHost bool
	cursors            [8]cursor
	nextCursor         int
}

// Go ends the process when a stack must grow past 512 MiB, or 128 MiB with 32-bit words.
const stackBytes = (120 + 360*(strconv.IntSize/64)) << 20

func (p *Program) SetLimits(steps, depth uint64) {
	p.steps.Store(steps)
	p.depth.Store(depth)
}

func (p *Program) call(steps, depth uint64) Call {
	if steps == 0 {
		steps = math.MaxUint64
	}
	if depth == 0 {
		depth = math.MaxUint64
	}
	return Call{program: p, maxSteps: steps, maxDepth: float64(depth)}
}

func (p *Program) HostCall() Call {
	cx := p.call(p.steps.Load(), p.depth.Load())
	cx.isHost = true
	return cx
}

func (cx *Call) CountStep(name Text, depth float64) {
	cx.steps++
	if cx.steps > cx.maxSteps {
		panic(outOfSteps{name.String(), depth})
	}
}

func (cx *Call) CheckDepth(name Text, depth float64) {
	if depth > cx.maxDepth {
		panic(outOfDepth{name.String(), depth})
	}
}

// A stack moves as it grows, but the distance between two of its places stays.
func (cx *Call) CheckStack() {
	var here byte
	if uintptr(unsafe.Pointer(cx))-uintptr(unsafe.Pointer(&here)) > stackBytes {
		panic(errStack)
	}
}

// Recover, when deferred, turns a failure into an error.
func (cx *Call) Recover(err *error) {
	var cause *failure
	switch raised := recover().(type) {
	case nil:
		return
	case *failure:
		cause = raised
	case outOfSteps:
		cause = failed("step-limit", raised.name, numeral(float64(cx.maxSteps)), numeral(raised.depth))
	case outOfDepth:
		cause = failed("depth-limit", raised.name, numeral(cx.maxDepth), numeral(raised.depth))
	default:
		// Reading a host's arguments stumbles on a nil.
		if _, isNil := raised.(runtime.Error); !isNil || !cx.isHost || cx.isAdmitted {
			panic(raised)
		}
		cause = failed("host-not-value")
	}
	*err = cx.program.errorOf(cause)
}

// NoCase refuses a sum that a host left nil, or an enum that it left 0.
var NoCase any = failed("host-not-value")

var hole = regexp.MustCompile(`\{\d\}`)

func (p *Program) render(key string, holes ...string) string {
	fill := func(found string) string { return holes[found[1]-'0'] }
	return hole.ReplaceAllStringFunc(p.messages[key].Message, fill)
}

func (p *Program) errorOf(cause *failure) *Error {
	return &Error{p.messages[cause.key].Code, p.render(cause.key, cause.holes...)}
}

// Constant gives a value that is never written, so that all goroutines can share it.
func Constant[T any](value T) T {
	if growing, is := any(&value).(interface{ freeze() }); is {
		growing.freeze()
	}
	return value
}

// Holds keeps go vet from judging the program's own conditions.
func Holds(test bool) bool { return test }

func Choose[T any](test bool, taken, otherwise T) T {
	if test {
		return taken
	}
	return otherwise
}

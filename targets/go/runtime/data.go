// Null, optional values, and data, the outside form of a value.

// Null is the type whose only value is Nothing.
type Null struct{}

var Nothing Null

// Optional is a value that may be missing. Its zero value is absent.
type Optional[T any] struct {
	Value     T
	IsPresent bool
}

func Absent[T any]() Optional[T]         { return Optional[T]{} }
func Present[T any](value T) Optional[T] { return Optional[T]{value, true} }
func BothAbsent(left, right bool) bool   { return !left && !right }

// Data is nil, a bool, a float64, a Text, a []Data or a *Made.
type Data any

// Made is a record or a variant as data.
type Made struct {
	IsVariant bool
	Name      string
	Names     []string
	Values    []Data
	tag       int
}

func NullAsData(Null) Data           { return nil }
func DataAsNull(Data) Null           { return Nothing }
func Tag(data Data) float64          { return float64(data.(*Made).tag) }
func Part(data Data, index int) Data { return data.(*Made).Values[index] }

func (cx *Call) Made(shape, tag int, values List[Data]) Data {
	wanted := cx.program.types[shape]
	found := wanted.cases[tag]
	isVariant := wanted.sort != "record"
	return &Made{isVariant, Choose(isVariant, found.name, ""), found.names, values.Items(), tag}
}

func (cx *Call) SameData(left, right Data) bool {
	cx.CheckStack()
	switch one := left.(type) {
	case float64:
		other, is := right.(float64)
		return is && SameNumber(one, other)
	case Text:
		other, is := right.(Text)
		return is && one.String() == other.String()
	case []Data:
		other, is := right.([]Data)
		is = is && len(one) == len(other)
		for at := 0; is && at < len(one); at++ {
			is = cx.SameData(one[at], other[at])
		}
		return is
	case *Made:
		other, is := right.(*Made)
		if !is || one.IsVariant != other.IsVariant || one.Name != other.Name {
			return false
		}
		fields := map[string]Data{}
		for at, name := range other.Names {
			fields[name] = other.Values[at]
		}
		for at, name := range one.Names {
			if field, is := fields[name]; !is || !cx.SameData(one.Values[at], field) {
				return false
			}
		}
		return len(one.Names) == len(other.Names)
	}
	return left == right
}

func DataText(data Data) Text {
	switch data := data.(type) {
	case Text:
		return data
	case float64:
		return NumberText(data)
	case bool:
		return TextOf(Choose(data, "да", "нет"))
	case nil:
		return TextOf("ничто")
	}
	panic(failed("no-text"))
}

// A copy of a host's data, which is checked on the way.
func (cx *Call) fromHost(data Data) Data {
	cx.CheckStack()
	switch data := data.(type) {
	case nil, bool, float64:
		return data
	case Text:
		if !utf8.ValidString(data.String()) {
			panic(failed("entry-not-text"))
		}
		return Literal(data.String(), data.length)
	case []Data:
		items := make([]Data, len(data))
		for at, item := range data {
			items[at] = cx.fromHost(item)
		}
		return items
	case *Made:
		if len(data.Names) == len(data.Values) {
			values := cx.fromHost(data.Values).([]Data)
			return &Made{data.IsVariant, data.Name, append([]string(nil), data.Names...), values, 0}
		}
	}
	panic(failed("host-not-value"))
}

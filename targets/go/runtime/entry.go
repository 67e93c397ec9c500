// The entry: check data against the described types, depth first.

// Program is what the runtime knows of a program: its limits, messages, types and entries.
type Program struct {
	steps, depth atomic.Uint64
	messages     map[string]Error
	types        map[int]*described
	taken        []*holder
	entries      []*holder
}

type described struct {
	sort, name string
	element    int
	cases      []*holder
}

// A case, an entry, or a function that is taken as a value.
type holder struct {
	name, alias    string
	isAdmitted     bool
	names, aliases []string
	shapes         []int
}

func ReadDescription(rows List[Text]) *Program {
	p := &Program{messages: map[string]Error{}, types: map[int]*described{}}
	unescape := strings.NewReplacer("%09", "\t", "%25", "%")
	var lastType *described
	var last *holder
	for _, row := range window(rows) {
		cells := strings.Split(row.String(), "\t")
		for at, cell := range cells {
			cells[at] = unescape.Replace(cell)
		}
		number := func(at int) uint64 {
			found, _ := strconv.ParseUint(cells[at], 10, 64)
			return found
		}
		switch cells[0] {
		case "limits":
			p.SetLimits(number(1), number(2))
		case "message":
			p.messages[cells[1]] = Error{cells[2], cells[3]}
		case "taken":
			p.taken = append(p.taken, &holder{name: cells[1], names: cells[2:]})
		case "type":
			lastType = &described{sort: cells[2], name: cells[3], element: int(number(4))}
			p.types[int(number(1))] = lastType
		case "case":
			last = &holder{name: cells[1], alias: cells[2], isAdmitted: cells[3] == "1"}
			lastType.cases = append(lastType.cases, last)
		case "entry":
			last = &holder{name: cells[1]}
			p.entries = append(p.entries, last)
		case "place":
			last.names, last.aliases = append(last.names, cells[1]), append(last.aliases, cells[2])
			last.shapes = append(last.shapes, int(number(3)))
		}
	}
	return p
}

// The way to a part of an argument, last step first: a name, or a position in a list. It starts
// with the entry's name.
type way struct {
	outer    *way
	name     string
	position int
}

func (w *way) refusal(key string, wanted *described, more string) *failure {
	var steps []string
	for ; w.outer != nil; w = w.outer {
		steps = append(steps, Choose(w.position > 0, fmt.Sprintf("[%d]", w.position), "."+w.name))
	}
	var path strings.Builder
	for at := len(steps) - 1; at >= 0; at-- {
		path.WriteString(steps[at])
	}
	return failed(key, w.name, path.String()[1:], wanted.name, more)
}

func (p *Program) found(data Data) string {
	switch data := data.(type) {
	case nil:
		return p.render("found-null")
	case bool:
		return p.render("found-boolean")
	case float64:
		return p.render("found-number", numeral(data))
	case Text:
		return p.render("found-string")
	case *Made:
		return p.render(Choose(data.IsVariant, "found-variant", "found-record"), data.Name)
	}
	return p.render("found-list")
}

func indexOf(names []string, name string) int {
	for at, each := range names {
		if each == name {
			return at
		}
	}
	return -1
}

func (h *holder) captures(made *Made) bool {
	fits := h.name == made.Name && len(h.names) == len(made.Names)
	for at := 0; fits && at < len(h.names); at++ {
		fits = indexOf(made.Names, h.names[at]) >= 0
	}
	return fits
}

func (p *Program) findCase(wanted *described, made *Made) int {
	if made.IsVariant == (wanted.sort == "record") {
		return -1
	}
	for tag, each := range wanted.cases {
		if wanted.sort == "record" || each.isAdmitted && each.captures(made) ||
			wanted.sort == "sum" && (each.name == made.Name || each.alias == made.Name) {
			return tag
		}
	}
	for _, each := range p.taken {
		if each.captures(made) {
			return -1
		}
	}
	if wanted.sort == "function" {
		panic(failed("entry-not-taken", made.Name))
	}
	return -1
}

func (cx *Call) admitFields(w *way, wanted *described, tag int, made *Made) Data {
	found := wanted.cases[tag]
	values, isGiven := make([]Data, len(found.names)), make([]bool, len(found.names))
	for at, name := range made.Names {
		index := indexOf(found.names, name)
		if index < 0 {
			index = indexOf(found.aliases, name)
		}
		if index < 0 {
			panic(w.refusal("entry-unknown-field", wanted, name))
		}
		if isGiven[index] {
			panic(w.refusal("entry-repeated-field", wanted, found.names[index]))
		}
		values[index], isGiven[index] = made.Values[at], true
	}
	for at, name := range found.names {
		if !isGiven[at] && cx.program.types[found.shapes[at]].sort != "optional" {
			panic(w.refusal("entry-missing-field", wanted, name))
		}
		values[at] = cx.admit(&way{w, name, 0}, found.shapes[at], values[at])
	}
	return &Made{made.IsVariant, made.Name, found.names, values, tag}
}

// The data again, with the fields of each record and variant complete and in order.
func (cx *Call) admit(w *way, shape int, data Data) Data {
	cx.CheckStack()
	wanted := cx.program.types[shape]
	sort, fits := wanted.sort, false
	if sort == "data" || data == nil && (sort == "null" || sort == "optional") {
		return data
	}
	if sort == "optional" {
		return cx.admit(w, wanted.element, data)
	}
	switch given := data.(type) {
	case bool:
		fits = sort == "boolean"
	case Text:
		fits = sort == "string"
	case float64:
		fits = sort == "number" || sort == "nat" && IsNat(given) ||
			sort == "integer" && IsInteger(given) || sort == "weight" && given >= 0
	case []Data:
		fits = sort == "list"
		for at := 0; fits && at < len(given); at++ {
			given[at] = cx.admit(&way{w, "", at + 1}, wanted.element, given[at])
		}
	case *Made:
		if tag := cx.program.findCase(wanted, given); tag >= 0 {
			return cx.admitFields(w, wanted, tag, given)
		}
	}
	if !fits {
		panic(w.refusal("entry-mismatch", wanted, cx.program.found(data)))
	}
	return data
}

// Admit checks the arguments of an entry.
func (cx *Call) Admit(position int, given []Data) Data {
	entry := cx.program.entries[position]
	if cx.isHost {
		given = cx.fromHost(given).([]Data)
	}
	if len(given) > len(entry.names) {
		wanted, count := strconv.Itoa(len(entry.names)), strconv.Itoa(len(given))
		panic(failed("entry-surplus-arguments", entry.name, wanted, count))
	}
	for at, name := range entry.names {
		w := &way{&way{name: entry.name}, name, 0}
		if at == len(given) {
			panic(w.refusal("entry-missing-argument", cx.program.types[entry.shapes[at]], ""))
		}
		given[at] = cx.admit(w, entry.shapes[at], given[at])
	}
	cx.isAdmitted = true
	return &Made{Names: entry.names, Values: given}
}

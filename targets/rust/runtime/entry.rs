// The entry: check data against the described types, depth first.

/// What the runtime knows of a program.
#[derive(Default)]
pub struct Program {
    pub limits: Cell<Limits>,
    messages: HashMap<String, Error>,
    types: HashMap<usize, Described>,
    taken: Vec<Holder>,
    entries: Vec<Holder>,
}

struct Described {
    sort: String,
    name: String,
    element: usize,
    cases: Vec<Holder>,
}

// A case, an entry, or a function that is taken as a value. A place is an alias and a shape.
struct Holder {
    name: Text,
    alias: String,
    is_admitted: bool,
    names: List<Text>,
    places: Vec<(String, usize)>,
}

// Half of the least that Rust gives a thread.
const HOST_STACK: usize = 1 << 20;

impl Holder {
    fn captures(&self, made: &Made) -> bool {
        made.name() == Some(self.name.as_str())
            && made.names.len() == self.names.len()
            && self.names.iter().all(|own| made.fields().any(|(name, _)| name == own.as_str()))
    }
}

impl Program {
    pub fn read(rows: &List<Text>) -> Program {
        let mut program = Program::default();
        // Places follow their holder, and cases their type, so the rows are read backwards.
        let (mut names, mut places, mut cases) = (List::new(), Vec::new(), Vec::new());
        for row in rows.iter().rev() {
            let unescape = |cell: &str| cell.replace("%09", "\t").replace("%25", "%");
            let cells: Vec<String> = row.as_str().split('\t').map(unescape).collect();
            let cell = |at: usize| cells.get(at).cloned().unwrap_or_default();
            let number = |at: usize| cells[at].parse::<u64>().unwrap_or(0);
            let mut holder = |names| Holder {
                name: cell(1).into(),
                alias: cell(2),
                is_admitted: cell(3) == "1",
                names,
                places: places.drain(..).rev().collect(),
            };
            match cells[0].as_str() {
                "limits" => program.limits.set(Limits {
                    steps: number(1),
                    depth: number(2),
                    stack: HOST_STACK,
                }),
                "message" => {
                    program.messages.insert(cell(1), Error { code: cell(2), message: cell(3) });
                }
                "taken" => {
                    program.taken.push(holder((2..cells.len()).map(|at| cell(at).into()).collect()))
                }
                "type" => {
                    let (element, cases) = (number(4) as usize, cases.drain(..).rev().collect());
                    let described = Described { sort: cell(2), name: cell(3), element, cases };
                    program.types.insert(number(1) as usize, described);
                }
                "case" => cases.push(holder(std::mem::replace(&mut names, List::new()))),
                "entry" => program.entries.push(holder(std::mem::replace(&mut names, List::new()))),
                _ => {
                    names = names.prepend(cell(1).into());
                    places.push((cell(2), number(3) as usize));
                }
            }
        }
        program.entries.reverse();
        program
    }

    pub fn entry_named(&self, name: &str) -> Option<usize> {
        self.entries.iter().position(|entry| entry.name.as_str() == name)
    }

    fn found(&self, data: &Data) -> String {
        let (key, hole) = match data {
            Data::Null => ("found-null", String::new()),
            Data::Boolean(_) => ("found-boolean", String::new()),
            Data::Number(number) => ("found-number", numeral(*number)),
            Data::Text(_) => ("found-string", String::new()),
            Data::List(_) => ("found-list", String::new()),
            Data::Made(made) => match made.name() {
                Some(name) => ("found-variant", name.into()),
                None => ("found-record", String::new()),
            },
        };
        self.render(key, &[hole])
    }

    fn find_case(&self, wanted: &Described, made: &Made) -> Outcome<Option<usize>> {
        let mut cases = wanted.cases.iter();
        Ok(match (wanted.sort.as_str(), made.name()) {
            ("record", None) => Some(0),
            ("sum", Some(name)) => {
                cases.position(|it| it.name.as_str() == name || it.alias == name)
            }
            ("function", Some(name)) if !self.taken.iter().any(|it| it.captures(made)) => {
                return Err(failed("entry-not-taken", &[name]))
            }
            ("function", Some(_)) => cases.position(|it| it.is_admitted && it.captures(made)),
            _ => None,
        })
    }
}

// The way to a part of an argument, last step first.
enum Way<'a> {
    Argument(&'a str, &'a str),
    Field(&'a Way<'a>, &'a str),
    Item(&'a Way<'a>, usize),
}

impl Way<'_> {
    fn refusal(&self, key: &str, wanted: &Described, more: &str) -> Failure {
        let (mut way, mut steps) = (self, Vec::new());
        loop {
            let (outer, step) = match way {
                Way::Field(outer, name) => (outer, format!(".{name}")),
                Way::Item(outer, index) => (outer, format!("[{}]", index + 1)),
                Way::Argument(entry, name) => {
                    steps.push(name.to_string());
                    steps.reverse();
                    return failed(key, &[entry, &steps.concat(), &wanted.name, more]);
                }
            };
            steps.push(step);
            way = outer;
        }
    }
}

impl Call<'_> {
    fn admit_fields(
        &self,
        way: &Way,
        wanted: &Described,
        tag: usize,
        made: &Made,
    ) -> Outcome<Data> {
        let Holder { names, places, .. } = &wanted.cases[tag];
        let mut given = vec![None; places.len()];
        for (name, value) in made.fields() {
            let index = names.iter().position(|own| own.as_str() == name);
            let Some(index) = index.or_else(|| places.iter().position(|it| it.0 == name)) else {
                return Err(way.refusal("entry-unknown-field", wanted, name));
            };
            if given[index].replace(value).is_some() {
                return Err(way.refusal("entry-repeated-field", wanted, names.get(index).as_str()));
            }
        }
        let mut values = Vec::with_capacity(places.len());
        for (index, (_, shape)) in places.iter().enumerate() {
            let name = names.get(index).as_str();
            values.push(match given[index] {
                Some(value) => self.admit_value(&Way::Field(way, name), *shape, value)?,
                None if self.program.types[shape].sort == "optional" => Data::Null,
                None => return Err(way.refusal("entry-missing-field", wanted, name)),
            });
        }
        let (name, names) = (made.name.clone(), names.clone());
        Ok(Data::Made(Ref::new(Made { name, names, values: values.into(), tag })))
    }

    /// The data again, with the fields of each record and variant complete and in order.
    fn admit_value(&self, way: &Way, shape: usize, data: &Data) -> Outcome<Data> {
        self.check_stack()?;
        let wanted = &self.program.types[&shape];
        let fits = match (wanted.sort.as_str(), data) {
            ("data", _) | ("null" | "optional", Data::Null) => true,
            ("optional", _) => return self.admit_value(way, wanted.element, data),
            ("boolean", Data::Boolean(_)) | ("string", Data::Text(_)) => true,
            ("number", Data::Number(_)) => true,
            ("nat", Data::Number(number)) => is_nat(*number),
            ("integer", Data::Number(number)) => is_integer(*number),
            ("weight", Data::Number(number)) => *number >= 0.0,
            ("list", Data::List(items)) => {
                let mut admitted = Vec::with_capacity(items.len());
                for (index, item) in items.iter().enumerate() {
                    admitted.push(self.admit_value(
                        &Way::Item(way, index),
                        wanted.element,
                        item,
                    )?);
                }
                return Ok(Data::List(admitted.into()));
            }
            (_, Data::Made(made)) => match self.program.find_case(wanted, made)? {
                Some(tag) => return self.admit_fields(way, wanted, tag, made),
                None => false,
            },
            _ => false,
        };
        if !fits {
            return Err(way.refusal("entry-mismatch", wanted, &self.program.found(data)));
        }
        Ok(data.clone())
    }

    /// Check the arguments of an entry.
    pub fn admit(&self, position: f64, given: List<Data>) -> Outcome<Data> {
        let Holder { name: entry, names, places, .. } = &self.program.entries[position as usize];
        if given.len() > places.len() {
            let (wanted, count) = (places.len().to_string(), given.len().to_string());
            return Err(failed("entry-surplus-arguments", &[entry.as_str(), &wanted, &count]));
        }
        let mut values = Vec::new();
        for (index, (_, shape)) in places.iter().enumerate() {
            let way = Way::Argument(entry.as_str(), names.get(index).as_str());
            if index == given.len() {
                return Err(way.refusal("entry-missing-argument", &self.program.types[shape], ""));
            }
            values.push(self.admit_value(&way, *shape, given.get(index))?);
        }
        let made = Made { name: None, names: names.clone(), values: values.into(), tag: 0 };
        Ok(Data::Made(Ref::new(made)))
    }
}

// Data, the outside form of a value.

#[derive(Clone)]
pub enum Data {
    Null,
    Boolean(bool),
    Number(f64),
    Text(Text),
    List(List<Data>),
    Made(Ref<Made>),
}

/// A variant, or with no name a record.
pub struct Made {
    name: Option<Text>,
    names: List<Text>,
    values: List<Data>,
    // Of its case, once it is admitted.
    tag: usize,
}

impl Made {
    pub fn new(name: Option<Text>, fields: Vec<(Text, Data)>) -> Made {
        let (names, values): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
        Made { name, names: names.into(), values: values.into(), tag: 0 }
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_ref().map(Text::as_str)
    }

    pub fn fields(&self) -> impl Iterator<Item = (&str, &Data)> {
        self.names.iter().map(Text::as_str).zip(self.values.iter())
    }
}

impl From<()> for Data {
    fn from(_: ()) -> Data {
        Data::Null
    }
}

impl Call<'_> {
    pub fn made(&self, shape: f64, tag: f64, values: List<Data>) -> Data {
        let (wanted, tag) = (&self.program.types[&(shape as usize)], tag as usize);
        let case = &wanted.cases[tag];
        let name = (wanted.sort != "record").then(|| case.name.clone());
        Data::Made(Ref::new(Made { name, names: case.names.clone(), values, tag }))
    }
}

impl Data {
    pub(crate) fn equals(&self, cx: &Call, other: &Data) -> Outcome<bool> {
        cx.check_stack()?;
        Ok(match (self, other) {
            (Data::Null, Data::Null) => true,
            (Data::Boolean(left), Data::Boolean(right)) => left == right,
            (Data::Number(left), Data::Number(right)) => same_number(*left, *right),
            (Data::Text(left), Data::Text(right)) => left.as_str() == right.as_str(),
            (Data::List(left), Data::List(right)) if left.len() == right.len() => {
                for at in 0..if left.is(right) { 0 } else { left.len() } {
                    if !left.get(at).equals(cx, right.get(at))? {
                        return Ok(false);
                    }
                }
                true
            }
            (Data::Made(left), Data::Made(right)) if left.is(right) => true,
            (Data::Made(left), Data::Made(right)) if left.name() == right.name() => {
                let others: HashMap<_, _> = right.fields().collect();
                for (name, value) in left.fields() {
                    match others.get(name) {
                        Some(other) if value.equals(cx, other)? => {}
                        _ => return Ok(false),
                    }
                }
                left.names.len() == right.names.len()
            }
            _ => false,
        })
    }

    pub(crate) fn text(&self) -> Outcome<Text> {
        match self {
            Data::Null => Ok("ничто".into()),
            Data::Boolean(truth) => Ok(if *truth { "да" } else { "нет" }.into()),
            Data::Number(number) => Ok(number_text(*number)),
            Data::Text(text) => Ok(text.clone()),
            _ => Err(failed("no-text", &[])),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Data::Null)
    }

    // The rest read admitted data, which fits.
    pub(crate) fn as_null(&self) {}

    pub(crate) fn as_boolean(&self) -> bool {
        matches!(self, Data::Boolean(true))
    }

    pub(crate) fn as_number(&self) -> f64 {
        let Data::Number(number) = self else { misread() };
        *number
    }

    pub(crate) fn as_text(&self) -> Text {
        let Data::Text(text) = self else { misread() };
        text.clone()
    }

    pub(crate) fn as_list(&self) -> List<Data> {
        let Data::List(items) = self else { misread() };
        items.clone()
    }

    pub(crate) fn tag(&self) -> f64 {
        let Data::Made(made) = self else { misread() };
        made.tag as f64
    }

    pub(crate) fn part(&self, index: f64) -> Data {
        let Data::Made(made) = self else { misread() };
        made.values.at(index as usize)
    }
}

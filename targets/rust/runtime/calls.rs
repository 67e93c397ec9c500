// Failures and limits. A failure gets its wording when it reaches the function that a host called.

/// The failure of a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: String,
    pub message: String,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.code, self.message)
    }
}

impl std::error::Error for Error {}

/// The key of a message, and its holes.
#[derive(Debug)]
pub struct Failure(Box<(String, Vec<String>)>);

pub type Outcome<T> = Result<T, Failure>;

#[cold]
pub fn failed(key: &str, holes: &[&str]) -> Failure {
    Failure(Box::new((key.into(), holes.iter().map(|hole| hole.to_string()).collect())))
}

#[cold]
pub fn failure(key: &str, holes: &[Text]) -> Failure {
    failed(key, &holes.iter().map(Text::as_str).collect::<Vec<_>>())
}

#[cold]
pub fn failed_with(key: &str, numbers: &[f64]) -> Failure {
    failure(key, &numbers.iter().map(|number| number_text(*number)).collect::<Vec<_>>())
}

/// 0 lifts the limit on steps or depth. `stack` is how many bytes of it a call may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub steps: u64,
    pub depth: u64,
    pub stack: usize,
}

/// The state of one call.
pub struct Call<'a> {
    pub in_clause: Cell<bool>,
    program: &'a Program,
    steps: Cell<u64>,
    max_steps: u64,
    max_depth: f64,
    stack_end: usize,
}

#[inline(always)]
fn stack_address() -> usize {
    let here = 0u8;
    &here as *const u8 as usize
}

impl<'a> Call<'a> {
    pub fn new(program: &'a Program, limits: Limits) -> Self {
        let lifted = |limit| if limit == 0 { u64::MAX } else { limit };
        Call {
            in_clause: Cell::new(false),
            program,
            steps: Cell::new(0),
            max_steps: lifted(limits.steps),
            max_depth: lifted(limits.depth) as f64,
            stack_end: stack_address().saturating_sub(limits.stack),
        }
    }

    #[inline]
    pub fn count_step(&self, name: Text, depth: f64) -> Outcome<()> {
        let steps = self.steps.get() + 1;
        self.steps.set(steps);
        if steps > self.max_steps {
            return Err(past_limit("step-limit", name.as_str(), self.max_steps as f64, depth));
        }
        Ok(())
    }

    #[inline]
    pub fn check_depth(&self, name: Text, depth: f64) -> Outcome<()> {
        if depth > self.max_depth {
            return Err(past_limit("depth-limit", name.as_str(), self.max_depth, depth));
        }
        Ok(())
    }

    #[inline]
    pub fn check_stack(&self) -> Outcome<()> {
        if stack_address() < self.stack_end {
            return Err(failed("host-stack", &[]));
        }
        Ok(())
    }
}

#[cold]
fn past_limit(key: &str, name: &str, limit: f64, depth: f64) -> Failure {
    failed(key, &[name, &numeral(limit), &numeral(depth)])
}

impl Program {
    pub fn run<T>(&self, work: impl FnOnce(&Call) -> Outcome<T>) -> Result<T, Error> {
        work(&Call::new(self, self.limits.get())).map_err(|failure| self.error(failure))
    }

    pub fn render(&self, key: &str, holes: &[String]) -> String {
        let mut pieces = self.messages[key].message.split('{');
        let mut text = pieces.next().unwrap_or("").to_string();
        for piece in pieces {
            match piece.as_bytes() {
                [digit @ b'0'..=b'9', b'}', ..] => {
                    text.extend([&holes[usize::from(digit - b'0')], &piece[2..]])
                }
                _ => text.extend(["{", piece]),
            }
        }
        text
    }

    pub fn error(&self, failure: Failure) -> Error {
        let (key, holes) = *failure.0;
        Error { code: self.messages[&key].code.clone(), message: self.render(&key, &holes) }
    }
}

/// Build a constant, which has no limits and no message.
pub fn evaluate<T>(build: fn(&Call) -> Outcome<T>) -> T {
    build(&Call::new(&Program::default(), Limits::default())).expect("memory for a constant")
}

pub fn constant<T: Clone>(key: &'static LocalKey<T>) -> T {
    key.with(T::clone)
}

pub fn present<T>(value: &Option<T>) -> &T {
    let Some(value) = value else { misread() };
    value
}

#[cold]
pub fn misread() -> ! {
    unreachable!("a part is read only after its case is tested")
}

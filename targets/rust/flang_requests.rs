// {{banner}}
//
// Answer requests. Each is judged in a fixed order: its syntax, `fn`, the limits, the values of
// `args`, and only then the entry.

use crate::rt::{self, failed, quoted, Call, Data, Failure, Limits, Made, Outcome, Program, Ref};
use std::collections::HashSet;
use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;

const MAX_REQUEST_BYTES: usize = 256 << 20;
const MAX_VALUE_DEPTH: usize = 100_000;
const MAX_JSON_DEPTH: usize = 4 * MAX_VALUE_DEPTH; // A level of a value takes up to three of JSON.

type Dispatcher = fn(&Call, f64, Data) -> Outcome<Data>;
type Members<'a> = Vec<(String, Json<'a>)>;

// The items of an array are members with no name.
enum Json<'a> {
    Null,
    Boolean(bool),
    Number(&'a str),
    Text(String),
    Array(Members<'a>),
    Object(Members<'a>),
}

struct Reader<'a> {
    cx: &'a Call<'a>,
    rest: &'a str,
    has_lone_surrogate: bool,
}

fn expect(is_there: bool) -> Outcome<()> {
    if !is_there {
        return Err(failed("driver-not-object", &[]));
    }
    Ok(())
}

fn are_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|each| each.is_ascii_digit())
}

fn is_json_number(word: &str) -> bool {
    let whole = word.strip_prefix('-').unwrap_or(word).split(['.', 'e', 'E']).next().unwrap_or("");
    are_digits(whole)
        && (whole == "0" || !whole.starts_with('0'))
        && rt::read_numeral(word).is_some()
}

impl<'a> Reader<'a> {
    fn skip(&mut self, count: usize) -> Outcome<&'a str> {
        expect(self.rest.is_char_boundary(count))?;
        let (skipped, rest) = self.rest.split_at(count);
        self.rest = rest;
        Ok(skipped)
    }

    fn skip_until(&mut self, ends: fn(u8) -> bool) -> Outcome<&'a str> {
        self.skip(self.rest.bytes().position(ends).unwrap_or(self.rest.len()))
    }

    fn peek(&mut self) -> Option<u8> {
        while let [b' ' | b'\t' | b'\r', ..] = self.rest.as_bytes() {
            self.rest = &self.rest[1..];
        }
        self.rest.as_bytes().first().copied()
    }

    fn take(&mut self, sign: u8) -> bool {
        self.peek() == Some(sign) && self.skip(1).is_ok()
    }

    fn unit(&mut self) -> Outcome<u16> {
        let digits = self.skip(4)?;
        expect(digits.bytes().all(|each| each.is_ascii_hexdigit()))?;
        Ok(u16::from_str_radix(digits, 16).unwrap_or(0))
    }

    fn text(&mut self) -> Outcome<String> {
        expect(self.take(b'"'))?;
        let mut text = String::new();
        loop {
            text += self.skip_until(|each| each < b' ' || each == b'"' || each == b'\\')?;
            let mut units = Vec::new();
            while self.rest.starts_with("\\u") {
                self.skip(2)?;
                units.push(self.unit()?);
            }
            if !units.is_empty() {
                match String::from_utf16(&units) {
                    Ok(letters) => text += &letters,
                    Err(_) => self.has_lone_surrogate = true,
                }
                continue;
            }
            match self.skip(1)? {
                "\"" => return Ok(text),
                sign => expect(sign == "\\")?,
            }
            match "\"\\/bfnrt".find(self.skip(1)?) {
                Some(at) => text += &"\"\\/\x08\x0c\n\r\t"[at..=at],
                None => expect(false)?,
            }
        }
    }

    fn members(&mut self, closer: u8, depth: usize) -> Outcome<Members<'a>> {
        if depth == MAX_JSON_DEPTH {
            return Err(failed("driver-too-deep", &[]));
        }
        self.cx.check_stack()?;
        let mut members = Vec::new();
        while !self.take(closer) {
            let name = self.name(members.is_empty(), closer)?;
            members.push((name, self.value(depth + 1)?));
        }
        Ok(members)
    }

    // All that stands before a member's value.
    fn name(&mut self, is_first: bool, closer: u8) -> Outcome<String> {
        expect(is_first || self.take(b','))?;
        if closer == b']' {
            return Ok(String::new());
        }
        let name = self.text()?;
        expect(self.take(b':')).map(|()| name)
    }

    fn value(&mut self, depth: usize) -> Outcome<Json<'a>> {
        if self.take(b'{') {
            self.members(b'}', depth).map(Json::Object)
        } else if self.take(b'[') {
            self.members(b']', depth).map(Json::Array)
        } else {
            self.scalar()
        }
    }

    fn scalar(&mut self) -> Outcome<Json<'a>> {
        if self.peek() == Some(b'"') {
            return self.text().map(Json::Text);
        }
        match self.skip_until(|each| b",]} \t\r".contains(&each))? {
            "null" => Ok(Json::Null),
            word @ ("true" | "false") => Ok(Json::Boolean(word == "true")),
            word => expect(is_json_number(word)).map(|()| Json::Number(word)),
        }
    }
}

// Of a repeated key, the last counts.
fn member<'a>(members: &'a Members, name: &str) -> Option<&'a Json<'a>> {
    members.iter().rfind(|each| each.0 == name).map(|each| &each.1)
}

fn read_limit(request: &Members, key: &str, otherwise: u64) -> Outcome<u64> {
    let digits = match member(request, key) {
        None => return Ok(otherwise),
        Some(Json::Number(digits)) => digits,
        Some(Json::Text(digits)) => digits.as_str(),
        Some(_) => "",
    };
    match digits.parse() {
        Ok(limit) if are_digits(digits) && digits.len() <= 16 && limit < 1 << 53 => Ok(limit),
        _ => Err(failed("driver-bad-limit", &[key])),
    }
}

fn read_number(text: &str) -> Outcome<Data> {
    let is_word = ["NaN", "Infinity", "-Infinity"].contains(&text);
    let number = if is_word { text.parse().ok() } else { rt::read_numeral(text) };
    number.map(Data::Number).ok_or_else(|| failed("driver-bad-number", &[&quoted(text)]))
}

fn bad_value() -> Failure {
    failed("driver-bad-value", &[])
}

// `depth` counts the lists, records and variants around a value.
fn deeper(cx: &Call, depth: usize) -> Outcome<usize> {
    if depth == MAX_VALUE_DEPTH {
        return Err(failed("driver-too-deep", &[]));
    }
    cx.check_stack().map(|()| depth + 1)
}

fn read_items(cx: &Call, items: &Members, depth: usize) -> Outcome<rt::List<Data>> {
    let mut values = Vec::with_capacity(items.len());
    for (_, item) in items {
        values.push(read_tagged(cx, item, depth)?);
    }
    Ok(values.into())
}

fn read_fields(cx: &Call, name: Option<&str>, pairs: &Members, depth: usize) -> Outcome<Data> {
    let (depth, mut seen, mut fields) = (deeper(cx, depth)?, HashSet::new(), Vec::new());
    for pair in pairs {
        let (_, Json::Array(pair)) = pair else { return Err(bad_value()) };
        let [(_, Json::Text(field)), (_, value)] = &pair[..] else { return Err(bad_value()) };
        if !seen.insert(field) {
            return Err(failed("driver-repeated-field", &[&quoted(field)]));
        }
        fields.push((field.as_str().into(), read_tagged(cx, value, depth)?));
    }
    Ok(Data::Made(Ref::new(Made::new(name.map(Into::into), fields))))
}

fn read_tagged(cx: &Call, json: &Json, depth: usize) -> Outcome<Data> {
    use Json::{Array, Text};
    let members = match json {
        Json::Null => return Ok(Data::Null),
        Json::Boolean(truth) => return Ok(Data::Boolean(*truth)),
        Json::Object(members) => members,
        _ => return Err(bad_value()),
    };
    match &members[..] {
        [(s, Text(text))] if s == "s" => Ok(Data::Text(text.as_str().into())),
        [(n, Text(text))] if n == "n" => read_number(text),
        [(l, Array(items))] if l == "l" => {
            read_items(cx, items, deeper(cx, depth)?).map(Data::List)
        }
        [(r, Array(pairs))] if r == "r" => read_fields(cx, None, pairs, depth),
        [(v, Text(name))] if v == "v" => read_fields(cx, Some(name), &Vec::new(), depth),
        [(v, Text(name)), (f, Array(pairs))] | [(f, Array(pairs)), (v, Text(name))]
            if v == "v" && f == "f" =>
        {
            read_fields(cx, Some(name), pairs, depth)
        }
        _ => Err(bad_value()),
    }
}

// All of a scalar, or the start of anything else.
fn opening(data: &Data) -> String {
    match data {
        Data::Null => "null".into(),
        Data::Boolean(truth) => truth.to_string(),
        Data::Number(number) if rt::same_number(*number, -0.0) => r#"{"n":"-0"}"#.into(),
        Data::Number(number) => [r#"{"n":""#, &rt::numeral(*number), r#""}"#].concat(),
        Data::Text(text) => [r#"{"s":"#, &quoted(text.as_str()), "}"].concat(),
        Data::List(_) => r#"{"l":["#.into(),
        Data::Made(made) => match made.name() {
            Some(name) => [r#"{"v":"#, &quoted(name), r#","f":["#].concat(),
            None => r#"{"r":["#.into(),
        },
    }
}

fn write_tagged(cx: &Call, reply: &mut String, data: &Data) -> Outcome<()> {
    cx.check_stack()?;
    *reply += &opening(data);
    match data {
        Data::List(items) => {
            for (at, item) in items.iter().enumerate() {
                *reply += if at > 0 { "," } else { "" };
                write_tagged(cx, reply, item)?;
            }
        }
        Data::Made(made) => {
            for (at, (name, value)) in made.fields().enumerate() {
                reply.extend([if at > 0 { ",[" } else { "[" }, &quoted(name), ","]);
                write_tagged(cx, reply, value)?;
                reply.push(']');
            }
        }
        _ => return Ok(()),
    }
    Ok(*reply += "]}")
}

fn answer(program: &Program, line: &str, dispatch: Dispatcher) -> Outcome<String> {
    let limits = program.limits.get();
    let cx = &Call::new(program, limits);
    let mut reader = Reader { cx, rest: line, has_lone_surrogate: false };
    let (Json::Object(request), None) = (reader.value(0)?, reader.peek()) else {
        return Err(failed("driver-not-object", &[]));
    };
    if reader.has_lone_surrogate {
        return Err(failed("driver-surrogate", &[]));
    }
    let Some(Json::Text(name)) = member(&request, "fn") else {
        return Err(failed("driver-no-function", &[]));
    };
    let steps = read_limit(&request, "steps", limits.steps)?;
    let depth = read_limit(&request, "depth", limits.depth)?;
    let given = match member(&request, "args") {
        None => rt::List::new(),
        Some(Json::Array(items)) => read_items(cx, items, 0)?,
        Some(_) => return Err(failed("driver-bad-arguments", &[])),
    };
    let Some(position) = program.entry_named(name) else {
        return Err(failed("entry-unknown-function", &[name]));
    };
    let cx = &Call::new(program, Limits { steps, depth, ..limits });
    let value = dispatch(cx, position as f64, cx.admit(position as f64, given)?)?;
    let mut reply = String::from(r#"{"ok":true,"value":"#);
    write_tagged(cx, &mut reply, &value)?;
    Ok(reply + "}\n")
}

// Without its end. Of a line that is too long, only enough is kept to tell.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let mut is_full = input.take(MAX_REQUEST_BYTES as u64 + 1).read_until(b'\n', &mut line)? > 0;
    if !is_full {
        return Ok(None);
    }
    if line.last() == Some(&b'\n') {
        line.pop();
    }
    is_full = line.len() > MAX_REQUEST_BYTES;
    while is_full {
        let mut piece = Vec::new();
        input.take(1 << 20).read_until(b'\n', &mut piece)?;
        is_full = !matches!(piece.last(), None | Some(b'\n'));
    }
    Ok(Some(line))
}

fn stream_failure(program: &Program, key: &str, subject: &str, error: io::Error) -> Failure {
    let cause = match error.raw_os_error() {
        _ if error.kind() == io::ErrorKind::PermissionDenied => "cause-denied",
        Some(21) if cfg!(unix) => "cause-directory",
        Some(28) if cfg!(unix) => "cause-full",
        _ => "cause-other",
    };
    failed(key, &[&program.render(subject, &[]), &program.render(cause, &[])])
}

fn answer_all(program: &Program, dispatch: Dispatcher) -> Outcome<ExitCode> {
    let (mut input, mut output, mut number) = (io::stdin().lock(), io::stdout().lock(), 0.0);
    let unreadable = |error| stream_failure(program, "io-read", "subject-input", error);
    while let Some(bytes) = read_line(&mut input).map_err(unreadable)? {
        number += 1.0;
        let reply = if bytes.len() > MAX_REQUEST_BYTES {
            Err(failed("driver-too-large", &[]))
        } else {
            let line = std::str::from_utf8(&bytes).map_err(|error| {
                rt::failed_with("driver-not-text", &[number, error.valid_up_to() as f64 + 1.0])
            })?;
            let line = line.strip_prefix('\u{feff}').filter(|_| number == 1.0).unwrap_or(line);
            if line.bytes().all(|each| b" \t\r".contains(&each)) {
                continue;
            }
            answer(program, line, dispatch)
        };
        let reply = reply.unwrap_or_else(|failure| {
            let error = program.error(failure);
            let (code, message) = (quoted(&error.code), quoted(&error.message));
            [r#"{"ok":false,"code":"#, &code, r#","message":"#, &message, "}\n"].concat()
        });
        match output.write_all(reply.as_bytes()).and_then(|()| output.flush()) {
            // Safe Rust cannot raise SIGPIPE, so this is the status that a shell would show.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(141.into()),
            Err(error) => return Err(stream_failure(program, "io-write", "subject-output", error)),
            Ok(()) => {}
        }
    }
    Ok(ExitCode::SUCCESS)
}

pub fn serve(program: &Program, dispatch: Dispatcher) -> ExitCode {
    answer_all(program, dispatch).unwrap_or_else(|failure| {
        eprintln!("{}", program.error(failure));
        ExitCode::FAILURE
    })
}

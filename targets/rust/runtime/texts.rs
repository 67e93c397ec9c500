// Strings: literals, or views of a shared buffer that grows at either end when one view holds it.

/// An immutable string, which is cheap to clone and knows its length in characters.
#[derive(Clone)]
pub enum Text {
    #[doc(hidden)]
    Fixed(&'static str, u32),
    #[doc(hidden)]
    Shared { buffer: Rc<Buffer>, start: u32, end: u32, length: u32 },
}

#[doc(hidden)]
pub struct Buffer {
    utf8: String,
    // Characters outside ASCII that were found lately, the latest first.
    cursors: Cell<[Cursor; 4]>,
}

// In the view that begins at `start`, the character `index` is `offset` bytes on.
#[derive(Clone, Copy, Default)]
struct Cursor {
    start: u32,
    index: u32,
    offset: u32,
}

// Copying this many bytes, or stepping over this many characters, is not worth avoiding.
const SHORT: usize = 64;

const ASCII_BYTES: [u8; 128] = {
    let (mut bytes, mut at) = ([0; 128], 0);
    while at < 128 {
        bytes[at] = at as u8;
        at += 1;
    }
    bytes
};

const ASCII: &str = match std::str::from_utf8(&ASCII_BYTES) {
    Ok(text) => text,
    Err(_) => "",
};

impl From<String> for Text {
    /// Panics at 4 GiB.
    fn from(utf8: String) -> Self {
        assert!(u32::try_from(utf8.len()).is_ok(), "a flang string is under 4 GiB");
        let length = utf8.chars().count();
        Text::counted(utf8, 0, length)
    }
}

impl From<&str> for Text {
    fn from(utf8: &str) -> Self {
        utf8.to_string().into()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.as_str())
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), out)
    }
}

#[inline]
fn letter_size(first: u8) -> usize {
    if first < 128 {
        return 1;
    }
    first.leading_ones() as usize
}

impl Text {
    fn counted(utf8: String, start: usize, length: usize) -> Text {
        let (start, end, length) = (start as u32, utf8.len() as u32, length as u32);
        Text::Shared {
            buffer: Rc::new(Buffer { utf8, cursors: Cell::default() }),
            start,
            end,
            length,
        }
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        match self {
            Text::Fixed(utf8, _) => utf8,
            Text::Shared { buffer, start, end, .. } => &buffer.utf8[*start as usize..*end as usize],
        }
    }

    /// The number of characters.
    #[inline]
    pub fn len(&self) -> usize {
        let (Text::Fixed(_, length) | Text::Shared { length, .. }) = self;
        *length as usize
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    fn size(&self) -> usize {
        match self {
            Text::Fixed(utf8, _) => utf8.len(),
            Text::Shared { start, end, .. } => (end - start) as usize,
        }
    }

    /// `length` characters, between two offsets.
    #[inline]
    fn view(self, from: usize, to: usize, length: usize) -> Text {
        let length = length as u32;
        match self {
            Text::Fixed(utf8, _) => Text::Fixed(&utf8[from..to], length),
            Text::Shared { buffer, start, .. } => {
                Text::Shared { buffer, start: start + from as u32, end: start + to as u32, length }
            }
        }
    }

    /// The offset of a character, from the nearer end or from a cursor.
    fn offset(&self, index: usize) -> usize {
        if self.size() == self.len() {
            return index;
        }
        let from = if index <= self.len() / 2 { (0, 0) } else { (self.len(), self.size()) };
        let Text::Shared { buffer, start, length, .. } = self else {
            return self.walk(from, index);
        };
        let mut distance = from.0.abs_diff(index);
        if distance < SHORT / 4 {
            return self.walk(from, index);
        }
        let (mut cursors, mut from, mut slot) = (buffer.cursors.get(), from, 3);
        for (at, known) in cursors.iter().enumerate() {
            let gap = index.abs_diff(known.index as usize);
            if known.start == *start && known.index <= *length && gap < distance {
                (from, distance) = ((known.index as usize, known.offset as usize), gap);
                slot = if gap < SHORT { at } else { 3 };
            }
        }
        let offset = self.walk(from, index);
        cursors.copy_within(..slot, 1);
        cursors[0] = Cursor { start: *start, index: index as u32, offset: offset as u32 };
        buffer.cursors.set(cursors);
        offset
    }

    fn walk(&self, (mut at, mut offset): (usize, usize), index: usize) -> usize {
        let bytes = self.as_str().as_bytes();
        while at < index {
            offset += letter_size(bytes[offset]);
            at += 1;
        }
        while at > index {
            offset -= 1;
            at -= usize::from(bytes[offset] & 0xc0 != 0x80);
        }
        offset
    }

    /// A letter of ASCII does not keep the buffer shared.
    #[inline]
    pub(crate) fn letter_at(&self, offset: usize) -> Text {
        let first = match self {
            Text::Fixed(utf8, _) => utf8.as_bytes()[offset],
            Text::Shared { buffer, start, .. } => buffer.utf8.as_bytes()[*start as usize + offset],
        };
        if first < 128 {
            return Text::Fixed(&ASCII[first as usize..first as usize + 1], 1);
        }
        self.clone().view(offset, offset + letter_size(first), 1)
    }

    #[inline]
    pub(crate) fn letters(&self) -> impl Iterator<Item = Text> + '_ {
        self.as_str().char_indices().map(|(offset, _)| self.letter_at(offset))
    }

    pub(crate) fn decompose(&self) -> List<Text> {
        self.letters().collect()
    }

    pub(crate) fn rest(self) -> Text {
        let (from, to, length) =
            (letter_size(self.as_str().as_bytes()[0]), self.size(), self.len());
        self.view(from, to, length - 1)
    }

    #[inline]
    pub(crate) fn letter(&self, position: f64) -> Outcome<Text> {
        match index_of(position, self.len()) {
            Some(index) => Ok(self.letter_at(self.offset(index))),
            None => Err(bad_position("char", position, self.len())),
        }
    }

    pub(crate) fn substring(&self, first: f64, last: f64) -> Outcome<Text> {
        let length = self.len() as f64;
        if !is_whole(first) || !is_whole(last) {
            let position = if is_whole(first) { last } else { first };
            return Err(failed_with("substring-fraction", &[position, length]));
        }
        if first < 1.0 || first > length + 1.0 {
            return Err(failed_with("substring-start", &[first, length]));
        }
        if last < first - 1.0 || last > length {
            return Err(failed_with("substring-end", &[last, length, first]));
        }
        let (from, to) = (first as usize - 1, last as usize);
        Ok(self.clone().view(self.offset(from), self.offset(to), to - from))
    }

    #[inline]
    pub(crate) fn contains(&self, sought: &Text) -> bool {
        match sought.as_str().as_bytes() {
            [byte] => self.as_str().as_bytes().iter().any(|each| each == byte),
            _ => self.as_str().contains(sought.as_str()),
        }
    }

    pub(crate) fn split(&self, separator: &Text) -> Outcome<List<Text>> {
        let (whole, mut pieces, mut from) = (self.as_str(), Vec::with_capacity(8), 0);
        let is_ascii = whole.len() == self.len();
        let mut cut = |to: usize| {
            let length = if is_ascii { to - from } else { whole[from..to].chars().count() };
            pieces.push(self.clone().view(from, to, length));
            from = to + separator.size();
        };
        match separator.as_str().as_bytes() {
            [] => return Err(failed("split-empty", &[])),
            [byte] => whole.match_indices(*byte as char).for_each(|(at, _)| cut(at)),
            _ => whole.match_indices(separator.as_str()).for_each(|(at, _)| cut(at)),
        }
        cut(whole.len());
        Ok(pieces.into())
    }

    pub(crate) fn code(&self) -> Outcome<f64> {
        match self.as_str().chars().next() {
            Some(letter) => Ok(u32::from(letter).into()),
            None => Err(failed("code-of-empty", &[])),
        }
    }

    pub(crate) fn hash_code(&self) -> f64 {
        let mix = |mixed: u32, code| mixed.wrapping_add(code).wrapping_mul(1000003);
        mix(self.as_str().chars().map(u32::from).fold(0, mix), 0).into()
    }

    pub(crate) fn find(&self, sought: &Text, start: f64) -> f64 {
        let first = start.ceil().max(1.0);
        if start.is_nan() || first + sought.len() as f64 > self.len() as f64 + 1.0 {
            return 0.0;
        }
        let rest = &self.as_str()[self.offset(first as usize - 1)..];
        rest.find(sought.as_str()).map_or(0.0, |at| first + rest[..at].chars().count() as f64)
    }

    /// Put a text before or after this one in its own buffer, if that can be done.
    fn grow(&mut self, added: &Text, is_before: bool) -> bool {
        let Text::Shared { buffer, start, end, length } = self else { return false };
        let Some(Buffer { utf8, cursors }) = Rc::get_mut(buffer) else { return false };
        let (from, to, size) = (*start as usize, *end as usize, added.size());
        if is_before {
            if size > from {
                return false;
            }
            // What lies before the view is spare, but no character may be cut in two.
            let mut edge = from - size;
            while !utf8.is_char_boundary(edge) {
                edge -= 1;
            }
            utf8.replace_range(edge..from, &("\0".repeat(from - size - edge) + added.as_str()));
            *start -= size as u32;
        } else {
            utf8.truncate(to);
            let is_wasteful = from > 4 * (to - from) + SHORT;
            if is_wasteful || u32::try_from(to + size).is_err() || utf8.try_reserve(size).is_err() {
                return false;
            }
            utf8.push_str(added.as_str());
            *end += size as u32;
        }
        *length += added.len() as u32;
        cursors.take();
        true
    }
}

fn string_with_room(size: f64) -> Outcome<String> {
    let mut utf8 = String::new();
    utf8.try_reserve_exact(count_to(size)?).map_err(|_| no_memory())?;
    Ok(utf8)
}

pub fn concat(mut left: Text, mut right: Text) -> Outcome<Text> {
    let is_left = left.size() >= right.size();
    let (longer, shorter) = if is_left { (&mut left, &right) } else { (&mut right, &left) };
    if shorter.is_empty() || longer.grow(shorter, !is_left) {
        return Ok(if is_left { left } else { right });
    }
    let size = left.size() as f64 + right.size() as f64;
    let spare = if is_left || size < SHORT as f64 { 0 } else { size as usize / 2 };
    let mut utf8 = string_with_room(size + spare as f64)?;
    utf8.extend([&"\0".repeat(spare), left.as_str(), right.as_str()]);
    Ok(Text::counted(utf8, spare, left.len() + right.len()))
}

fn joined<'a>(count: usize, part: impl Fn(usize) -> &'a Text, separator: &Text) -> Outcome<Text> {
    let gaps = count.saturating_sub(1);
    let size = (0..count).map(|at| part(at).size() as f64).sum::<f64>();
    let mut utf8 = string_with_room(size + gaps as f64 * separator.size() as f64)?;
    let mut length = gaps * separator.len();
    for at in 0..count {
        if at > 0 {
            utf8.push_str(separator.as_str());
        }
        utf8.push_str(part(at).as_str());
        length += part(at).len();
    }
    Ok(Text::counted(utf8, 0, length))
}

pub fn join(parts: &List<Text>, separator: &Text) -> Outcome<Text> {
    joined(parts.len(), |at| parts.get(at), separator)
}

/// A long part grows in place, so a template around a growing string stays linear.
pub fn join_parts(parts: &mut [Text]) -> Outcome<Text> {
    const NOTHING: Text = Text::Fixed("", 0);
    let plainly = |parts: &[Text]| joined(parts.len(), |at| &parts[at], &NOTHING);
    match (0..parts.len()).max_by_key(|at| parts[*at].size()) {
        Some(at) if parts[at].size() > SHORT => {
            let longest = std::mem::replace(&mut parts[at], NOTHING);
            concat(concat(plainly(&parts[..at])?, longest)?, plainly(&parts[at + 1..])?)
        }
        _ => plainly(parts),
    }
}

pub fn from_code(code: f64) -> Outcome<Text> {
    match char::from_u32(code as u32).filter(|_| is_nat(code)) {
        Some(letter) if letter.is_ascii() => Ok(Text::Fixed(ASCII, 128).letter_at(code as usize)),
        Some(letter) => Ok(letter.to_string().into()),
        None if is_whole(code) => Err(failed_with("code-range", &[code])),
        None => Err(failed_with("code-fraction", &[code])),
    }
}

/// The text as a string of JSON.
pub fn quoted(text: &str) -> String {
    let mut written = String::from('"');
    for letter in text.chars() {
        if letter >= ' ' && letter != '"' && letter != '\\' {
            written.push(letter);
        } else if let Some(at) = "\"\\\x08\x0c\n\r\t".find(letter) {
            written.extend(["\\", &"\"\\bfnrt"[at..=at]]);
        } else {
            let _ = write!(written, "\\u{:04x}", letter as u32);
        }
    }
    written + "\""
}

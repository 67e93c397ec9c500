// Numbers, their text, and SHA-256.

const MAX_INTEGER: f64 = 9007199254740991.0;

#[inline]
pub fn is_integer(number: f64) -> bool {
    number.abs() <= MAX_INTEGER && number as i64 as f64 == number
}

#[inline]
pub fn is_nat(number: f64) -> bool {
    number >= 0.0 && is_integer(number)
}

pub fn is_whole(number: f64) -> bool {
    number.fract() == 0.0
}

#[inline]
pub fn fits(number: f64, limit: f64) -> bool {
    number <= limit && number.is_sign_positive() && number as i64 as f64 == number
}

#[inline]
pub fn same_number(left: f64, right: f64) -> bool {
    left.to_bits() == right.to_bits() || left.is_nan() && right.is_nan()
}

#[inline]
pub fn modulo(left: f64, right: f64) -> f64 {
    if left > 0.0 && right > 0.0 && is_integer(left) && is_integer(right) {
        return (left as i64 % right as i64) as f64;
    }
    left % right
}

/// How many whole numbers lie from 1 to `last`.
#[inline]
pub fn count_to(last: f64) -> Outcome<usize> {
    if last >= u32::MAX as f64 {
        return Err(no_memory());
    }
    Ok(last as usize)
}

fn no_memory() -> Failure {
    failed("out-of-memory", &[])
}

/// What comes of adding 1 to a number, `steps` times over.
pub fn count_on(mut number: f64, mut steps: f64) -> f64 {
    if steps > 0.0 && number <= u32::MAX as f64 && is_integer(number) {
        return number + steps;
    }
    // Only a step past a power of two can round.
    while steps > 0.0 && number + 1.0 != number && !number.is_nan() {
        let power = f64::from_bits(((number.to_bits() >> 52 & 0x7ff) + 1) << 52);
        let gap = if number < 0.0 { -number } else { power - number };
        let stride = if number.abs() > MAX_INTEGER { 1.0 } else { steps.min(gap.ceil().max(1.0)) };
        number += stride;
        steps -= stride;
    }
    number
}

#[inline]
pub fn word(number: f64) -> u32 {
    (if is_integer(number) { number } else { number.floor() % 4294967296.0 }) as i64 as u32
}

pub fn shift_left(number: f64, count: f64) -> f64 {
    (if count >= 0.0 && count < 32.0 { word(number) << count as u32 } else { 0 }) as f64
}

pub fn shift_right(number: f64, count: f64) -> f64 {
    (if count >= 0.0 && count < 32.0 { word(number) >> count as u32 } else { 0 }) as f64
}

/// The text that ECMAScript gives a number.
pub fn numeral(number: f64) -> String {
    if is_integer(number) {
        return (number as i64).to_string();
    }
    if !number.is_finite() {
        return number.to_string().replace("inf", "Infinity");
    }
    // Of two shortest texts that are equally near, Rust takes the greater, and ECMAScript the even.
    let shortest = format!("{:e}", number.abs());
    let nearest =
        format!("{:.*e}", shortest.find('e').unwrap_or(0).saturating_sub(2), number.abs());
    let text = if nearest.parse() == Ok(number.abs()) { nearest } else { shortest };
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    let (digits, exponent) = (mantissa.replace('.', ""), exponent.parse::<i32>().unwrap_or(0));
    let sign = if number < 0.0 { "-" } else { "" };
    let point = exponent.unsigned_abs() as usize + 1;
    match exponent {
        -6..=-1 => format!("{sign}0.{}{digits}", "0".repeat(point - 2)),
        0..=20 if point >= digits.len() => format!("{sign}{digits:0<point$}"),
        0..=20 => format!("{sign}{}.{}", &digits[..point], &digits[point..]),
        _ => format!("{sign}{mantissa}e{exponent:+}"),
    }
}

pub fn number_text(number: f64) -> Text {
    numeral(number).into()
}

/// An infinity if the number is too large.
pub fn read_numeral(text: &str) -> Option<f64> {
    // Rust would also take words, and a point with no digit after it.
    let has_digit = |rest: &str| rest.starts_with(|each: char| each.is_ascii_digit());
    let fits = text.bytes().all(|each| b"0123456789+-.eE".contains(&each))
        && text.split('.').skip(1).all(has_digit);
    text.parse().ok().filter(|_| fits)
}

fn read_number(text: &Text) -> Option<f64> {
    let is_blank = |each: char| each.is_whitespace() && each != '\u{85}' || each == '\u{feff}';
    read_numeral(text.as_str().trim_matches(is_blank))
}

pub fn to_number(text: &Text) -> Outcome<f64> {
    match read_number(text) {
        Some(number) if number.is_finite() => Ok(number),
        Some(_) => Err(failed("to-number-infinite", &[&quoted(text.as_str())])),
        None => Err(failed("to-number-malformed", &[&quoted(text.as_str())])),
    }
}

pub fn number_refusal(cx: &Call, text: &Text) -> Text {
    let key = if read_number(text).is_some() { "refusal-infinite" } else { "refusal-malformed" };
    cx.program.render(key, &[quoted(text.as_str())]).into()
}

// The first 32 bits of the fractions of the roots of the first primes (FIPS 180-4).
fn root_bits<const COUNT: usize>(root: fn(f64) -> f64) -> [u32; COUNT] {
    let mut primes = (2u32..).filter(|each| (2..*each).all(|divisor| each % divisor != 0));
    [0; COUNT].map(|_| (root(primes.next().unwrap_or(0).into()).fract() * 4294967296.0) as u32)
}

thread_local! {
    static HASH_WORDS: ([u32; 8], [u32; 64]) = (root_bits(f64::sqrt), root_bits(f64::cbrt));
}

pub fn hash256(text: &Text) -> Text {
    let (mut state, rounds) = constant(&HASH_WORDS);
    let mut bytes = text.as_str().as_bytes().to_vec();
    let bits = bytes.len() as u64 * 8;
    bytes.push(0x80);
    bytes.resize((bytes.len() + 71) / 64 * 64 - 8, 0);
    bytes.extend(bits.to_be_bytes());
    let sum = |words: &[u32]| words.iter().fold(0u32, |sum, each| sum.wrapping_add(*each));
    let turns = |word: u32, one, other| word.rotate_right(one) ^ word.rotate_right(other);
    for block in bytes.chunks(64) {
        let mut words = [0; 64];
        let mut mixed = state;
        for at in 0..64 {
            words[at] = if at < 16 {
                block[4 * at..][..4].iter().fold(0, |word, byte| word << 8 | u32::from(*byte))
            } else {
                let (early, late) = (words[at - 15], words[at - 2]);
                let (low, high) =
                    (turns(early, 7, 18) ^ early >> 3, turns(late, 17, 19) ^ late >> 10);
                sum(&[words[at - 16], low, words[at - 7], high])
            };
            let [a, b, c, d, e, f, g, h] = mixed;
            let spread = turns(e, 6, 11) ^ e.rotate_right(25);
            let common = sum(&[h, spread, e & f ^ !e & g, rounds[at], words[at]]);
            let first = sum(&[common, turns(a, 2, 13) ^ a.rotate_right(22), a & b ^ a & c ^ b & c]);
            mixed = [first, a, b, c, d.wrapping_add(common), e, f, g];
        }
        state = std::array::from_fn(|at| state[at].wrapping_add(mixed[at]));
    }
    state.map(|word| format!("{word:08x}")).concat().into()
}

// Strings. One with no character past U+FFFF is the engine's own, unless it is a long `$Join`, and
// any other is a `$Wide`. So `length` counts characters in all,
// and nearly every string costs what it does by hand.

class $Wide {
  constructor(units, length) {
    this.units = units;
    this.length = length;
    this.fromStart = null;
    this.fromEnd = null;
  }

  // Where a character starts. Offsets are found from the nearer end, as far as asked, and kept.
  offset(index) {
    if (index <= this.length / 2) {
      const known = (this.fromStart ??= [0]);
      for (let at = known[known.length - 1]; known.length <= index; ) {
        known.push((at += this.units.codePointAt(at) > 0xffff ? 2 : 1));
      }
      return known[index];
    }
    const known = (this.fromEnd ??= [this.units.length]);
    for (let at = known[known.length - 1]; known.length <= this.length - index; ) {
      known.push((at -= this.units.codePointAt(at - 2) > 0xffff ? 2 : 1));
    }
    return known[this.length - index];
  }

  toString() {
    return this.units;
  }
}

const $SHORTEST_JOIN = 512;

// A long join. The engine copies all of one to read any of it, so a cut goes by the parts.
class $Join extends $Wide {
  constructor(left, right) {
    super($units(left) + $units(right), left.length + right.length);
    this.left = left;
    this.right = right;
  }

  offset(index) {
    return this.units.length === this.length ? index : super.offset(index);
  }
}

function $units(text) {
  return typeof text === "string" ? text : text.units;
}

function $counted(units, length) {
  return units.length === length ? units : new $Wide(units, length);
}

// From a well-formed string of the engine.
function $text(units) {
  let length = units.length;
  for (let at = 0; at < units.length; at++) {
    if ((units.charCodeAt(at) & 0xfc00) === 0xdc00) length--;
  }
  return $counted(units, length);
}

function $sameText(left, right) {
  return $units(left) === $units(right);
}

function $pair(left, right) {
  const length = left.length + right.length;
  if (length < $SHORTEST_JOIN) return $counted($units(left) + $units(right), length);
  return left.length && right.length ? new $Join(left, right) : left.length ? left : right;
}

// The part at the far end stays on top, where a cut finds it.
function $concat(left, right) {
  const isShort = left.length + right.length < $SHORTEST_JOIN;
  if (isShort && typeof left === "string" && typeof right === "string") return left + right;
  if (left.length >= right.length) {
    return left instanceof $Join ? $pair(left.left, $pair(left.right, right)) : $pair(left, right);
  }
  return right instanceof $Join ? $pair($pair(left, right.left), right.right) : $pair(left, right);
}

function $join(parts, separator) {
  if (parts.length === 0) return "";
  let length = (parts.length - 1) * separator.length;
  for (const part of parts) length += part.length;
  return $counted(parts.join(separator), length);
}

// `+` does not copy, so a template around a growing string stays linear.
function $joinParts(parts) {
  let text = parts[0];
  for (let at = 1; at < parts.length; at++) text = $concat(text, parts[at]);
  return text;
}

function $slice(text, first, end, reach = 2) {
  if (typeof text === "string") return text.slice(first, end);
  if (end - first === text.length) return text;
  if (reach === 0 || !(text instanceof $Join)) {
    return $counted(text.units.slice(text.offset(first), text.offset(end)), end - first);
  }
  const seam = text.left.length;
  const left = first < seam ? $slice(text.left, first, Math.min(end, seam), reach - 1) : "";
  if (end <= seam) return left;
  return $pair(left, $slice(text.right, Math.max(first - seam, 0), end - seam, reach - 1));
}

function $beginsWith(text, start) {
  if (text instanceof $Join) text = $slice(text, 0, Math.min(start.length, text.length));
  return $units(text).startsWith($units(start));
}

function $charAt(text, index) {
  return typeof text === "string" ? text[index] : $slice(text, index, index + 1);
}

function $decompose(text) {
  if (typeof text !== "string") return $list(Array.from(text.units, $text));
  const letters = new Array(text.length);
  for (let at = 0; at < text.length; at++) letters[at] = text[at];
  return $list(letters);
}

function $char(position, text) {
  if (position >= 1 && position <= text.length && Math.floor(position) === position) {
    return $charAt(text, position - 1);
  }
  const key = Number.isInteger(position) ? "char-range" : "char-fraction";
  throw $failure(key, [position, text.length]);
}

function $substring(text, first, last) {
  const { length } = text;
  if (!Number.isInteger(first)) throw $failure("substring-fraction", [first, length]);
  if (!Number.isInteger(last)) throw $failure("substring-fraction", [last, length]);
  if (first < 1 || first > length + 1) throw $failure("substring-start", [first, length]);
  if (last < first - 1 || last > length) throw $failure("substring-end", [last, length, first]);
  return $slice(text, first - 1, last);
}

function $split(text, separator) {
  if (separator.length === 0) throw $failure("split-empty");
  const pieces = $units(text).split($units(separator));
  return $list(typeof text === "string" ? pieces : pieces.map($text));
}

function $charCode(text) {
  if (typeof text === "string" && text.length > 0) return text.charCodeAt(0);
  if (text.length === 0) throw $failure("code-of-empty");
  return $units(text instanceof $Join ? $charAt(text, 0) : text).codePointAt(0);
}

function $charFromCode(code) {
  if (!$isNat(code) || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
    throw $failure(Number.isInteger(code) ? "code-range" : "code-fraction", [code]);
  }
  return $counted(String.fromCodePoint(code), 1);
}

// By code point, which is not the order of UTF-16.
function $compareTexts(left, right) {
  const one = $units(left);
  const other = $units(right);
  if (one === left && other === right) return one < other ? -1 : one === other ? 0 : 1;
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  return Math.sign((one.codePointAt(at) ?? -1) - (other.codePointAt(at) ?? -1));
}

function $hashText(units) {
  let mixed = 0;
  for (let at = 0; at < units.length; at++) {
    const code = units.codePointAt(at);
    if (code > 0xffff) at++;
    mixed = Math.imul(mixed + code, 1000003);
  }
  return Math.imul(mixed, 1000003) >>> 0;
}

function $findText(text, sought, start) {
  const first = Math.max(Math.ceil(start), 1);
  if (!(first + sought.length <= text.length + 1)) return 0;
  if (typeof text === "string") return text.indexOf($units(sought), first - 1) + 1;
  const offset = text.offset(first - 1);
  const found = text.units.indexOf($units(sought), offset);
  return found < 0 ? 0 : first + $text(text.units.slice(offset, found)).length;
}

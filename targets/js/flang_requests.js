// {{banner}}
//
// Answer one request. It is judged in a fixed order: its syntax, `fn`, the limits, the values of
// `args`, and only then the entry. `JSON.parse` would hide repeated keys and the text of a number.
import { $driver, FlangError } from "./{{m}}.js";

const { $program, $Made, $text, $units, $NUMERAL, $failure, $enter, $guarded } = $driver;
const MAX_VALUE_DEPTH = 100_000;
const MAX_JSON_DEPTH = 4 * MAX_VALUE_DEPTH; // A level of a value takes up to three of JSON.
const WORD = /null|true|false|-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?/y;
const WORDS = { null: null, true: true, false: false };
const POSITIONS = new Map($program.entries.map(({ name }, at) => [name, at]).reverse());

// An object is read as a `$Made`, and a number as its `numeral`.
class Reader {
  constructor(line) {
    this.line = line;
    this.at = 0;
    this.hasLoneSurrogate = false;
  }

  peek() {
    while (" \t\r".includes(this.line[this.at])) this.at++;
    return this.line[this.at];
  }

  take(sign) {
    return this.peek() === sign && ++this.at > 0;
  }

  expect(isThere) {
    if (!isThere) throw $failure("driver-not-object");
  }

  string() {
    this.expect(this.take('"'));
    const { line } = this;
    const start = this.at - 1;
    while (this.at < line.length && line[this.at] !== '"') {
      this.at += line[this.at] === "\\" ? 2 : 1;
    }
    try {
      const text = JSON.parse(line.slice(start, ++this.at));
      this.hasLoneSurrogate ||= /\p{Surrogate}/u.test(text);
      return text;
    } catch (error) {
      throw error instanceof SyntaxError ? $failure("driver-not-object") : error;
    }
  }

  members(closer, depth) {
    if (depth === MAX_JSON_DEPTH) throw $failure("driver-too-deep");
    const made = new $Made(null, [], []);
    if (this.take(closer)) return made;
    do {
      if (closer === "}") {
        made.names.push(this.string());
        this.expect(this.take(":"));
      }
      made.values.push(this.value(depth + 1));
    } while (this.take(","));
    this.expect(this.take(closer));
    return made;
  }

  value(depth) {
    if (this.take("{")) return this.members("}", depth);
    if (this.take("[")) return this.members("]", depth).values;
    if (this.peek() === '"') return this.string();
    WORD.lastIndex = this.at;
    const word = WORD.exec(this.line)?.[0];
    this.expect(word);
    this.at += word.length;
    return word in WORDS ? WORDS[word] : { numeral: word };
  }

  request() {
    const request = this.value(0);
    this.expect(this.peek() === undefined && request instanceof $Made);
    if (this.hasLoneSurrogate) throw $failure("driver-surrogate");
    return request;
  }
}

// Of a repeated key, the last counts.
function member(object, name) {
  return object.values[object.names.lastIndexOf(name)];
}

function readLimit(request, key) {
  const given = member(request, key);
  if (given === undefined) return $program.limits[key];
  const digits = given?.numeral ?? given;
  const fits = typeof digits === "string" && /^\d{1,16}$/.test(digits);
  if (!fits || !Number.isSafeInteger(Number(digits))) throw $failure("driver-bad-limit", [key]);
  return Number(digits);
}

function readNumber(text) {
  if ($NUMERAL.test(text) || ["NaN", "Infinity", "-Infinity"].includes(text)) return Number(text);
  throw $failure("driver-bad-number", [JSON.stringify(text)]);
}

function readFields(name, pairs, depth) {
  const fields = new Map();
  for (const pair of pairs) {
    if (!Array.isArray(pair) || pair.length !== 2 || typeof pair[0] !== "string") {
      throw $failure("driver-bad-value");
    }
    if (fields.has(pair[0])) throw $failure("driver-repeated-field", [JSON.stringify(pair[0])]);
    fields.set(pair[0], readTagged(pair[1], depth));
  }
  return new $Made(name, [...fields.keys()], [...fields.values()]);
}

// `depth` counts the lists, records and variants around this value.
function readTagged(json, depth) {
  if (json === null || typeof json === "boolean") return json;
  const keys = json instanceof $Made && json.names.length <= 2 ? [...json.names].sort() : [];
  const tag = keys.join(" ");
  const content = keys.length ? member(json, keys.at(-1)) : null;
  const isText = typeof content === "string";
  if (tag === "s" && isText) return $text(content);
  if (tag === "n" && isText) return readNumber(content);
  const isVariant = isText && (tag === "v" || (tag === "f v" && keys.length === 2));
  const parts = tag === "v" ? [] : isVariant ? member(json, "f") : content;
  if (!(isVariant || tag === "l" || tag === "r") || !Array.isArray(parts)) {
    throw $failure("driver-bad-value");
  }
  if (depth === MAX_VALUE_DEPTH) throw $failure("driver-too-deep");
  if (tag === "l") return parts.map((part) => readTagged(part, depth + 1));
  return readFields(isVariant ? content : null, parts, depth + 1);
}

function tagged(data) {
  if (data === null || typeof data === "boolean") return `${data}`;
  if (typeof data === "number") return `{"n":"${Object.is(data, -0) ? "-0" : data}"}`;
  const isList = Array.isArray(data);
  if (!isList && !(data instanceof $Made)) return `{"s":${JSON.stringify($units(data))}}`;
  const values = isList ? data : data.values;
  let text = isList ? '{"l":[' : '{"r":[';
  if (!isList && data.name !== null) text = `{"v":${JSON.stringify(data.name)},"f":[`;
  for (let at = 0; at < values.length; at++) {
    const value = tagged(values[at]);
    text += (at ? "," : "") + (isList ? value : `[${JSON.stringify(data.names[at])},${value}]`);
  }
  return `${text}]}`;
}

function call(line) {
  const request = new Reader(line).request();
  const name = member(request, "fn");
  if (typeof name !== "string") throw $failure("driver-no-function");
  const limits = { steps: readLimit(request, "steps"), depth: readLimit(request, "depth") };
  const given = request.names.includes("args") ? member(request, "args") : [];
  if (!Array.isArray(given)) throw $failure("driver-bad-arguments");
  const values = given.map((each) => readTagged(each, 0));
  if (!POSITIONS.has(name)) throw $failure("entry-unknown-function", [name]);
  return `{"ok":true,"value":${tagged($enter(POSITIONS.get(name), values, limits, false))}}`;
}

export function refusal({ code, message }) {
  return JSON.stringify({ ok: false, code, message });
}

export function answer(line) {
  try {
    return $guarded(() => call(line));
  } catch (error) {
    if (error instanceof FlangError) return refusal(error);
    throw error;
  }
}

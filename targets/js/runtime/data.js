// Data, the outside form of a value: null, a boolean, a number, a string, an array or a `$Made`.

// A variant, or with no name a record. Once admitted, it has the `tag` of its case.
class $Made {
  constructor(name, names, values, tag = 0) {
    this.name = name;
    this.names = names;
    this.values = values;
    this.tag = tag;
  }
}

function $made(shape, tag, values) {
  const { sort, cases } = $program.types[shape];
  return new $Made(sort === "record" ? null : cases[tag].name, cases[tag].names, values, tag);
}

function $isText(data) {
  return typeof data === "string" || data instanceof $Wide;
}

function $fields(made) {
  return new Map(made.names.map((name, at) => [name, made.values[at]]));
}

function $sameData(left, right) {
  if (Object.is(left, right)) return true;
  if ($isText(left)) return $isText(right) && $sameText(left, right);
  if (Array.isArray(left)) {
    if (!Array.isArray(right) || left.length !== right.length) return false;
    return left.every((item, at) => $sameData(item, right[at]));
  }
  if (!(left instanceof $Made && right instanceof $Made)) return false;
  if (left.name !== right.name || left.names.length !== right.names.length) return false;
  const others = $fields(right);
  return left.names.every((name, at) => $sameData(left.values[at], others.get(name)));
}

function $dataText(data) {
  if ($isText(data)) return data;
  if (typeof data === "number") return String(data);
  if (typeof data === "boolean") return data ? "да" : "нет";
  if (data === null) return "ничто";
  throw $failure("no-text");
}

// Every object is read as a record, without the fields that are `undefined`.
function $fromHost(value) {
  if (value === null || typeof value === "number" || typeof value === "boolean") return value;
  if (typeof value === "string") {
    if (/\p{Surrogate}/u.test(value)) throw $failure("host-not-text");
    return $text(value);
  }
  if (Array.isArray(value)) return Array.from(value, $fromHost);
  if (Object.prototype.toString.call(value) !== "[object Object]") throw $failure("host-not-value");
  const names = Object.keys(value).filter((name) => value[name] !== undefined);
  return new $Made(null, names, names.map((name) => $fromHost(value[name])));
}

// A host's `{ variant, fields }`, where the type wants a variant.
function $asVariant(data) {
  if (!(data instanceof $Made)) return data;
  const members = $fields(data);
  const name = members.get("variant");
  const fields = members.get("fields") ?? new $Made(null, [], []);
  const size = members.has("fields") ? 2 : 1;
  const fits = $isText(name) && fields instanceof $Made && members.size === size;
  return fits ? new $Made($units(name), fields.names, fields.values) : data;
}

function $toHost(data) {
  if (Array.isArray(data)) return data.map($toHost);
  if (!(data instanceof $Made)) return data instanceof $Wide ? data.units : data;
  const fields = Object.fromEntries(data.names.map((name, at) => [name, $toHost(data.values[at])]));
  return data.name === null ? fields : { variant: data.name, fields };
}

// The entry: check data against the described types, depth first, and call.

function $readDescription(rows, dispatch) {
  const program = { messages: new Map(), taken: [], types: [], entries: [], dispatch };
  let type, holder;
  for (const row of rows) {
    const [kind, ...cells] = $units(row)
      .split("\t")
      .map((cell) => cell.replaceAll("%09", "\t").replaceAll("%25", "%"));
    const [name, alias] = cells;
    if (kind === "limits") {
      program.limits = { steps: Number(cells[0]), depth: Number(cells[1]) };
    } else if (kind === "message") {
      program.messages.set(name, { code: cells[1], wording: cells[2] });
    } else if (kind === "taken") {
      program.taken.push({ name, names: cells.slice(1) });
    } else if (kind === "type") {
      type = { sort: cells[1], name: cells[2], element: Number(cells[3]), cases: [] };
      program.types[Number(cells[0])] = type;
    } else if (kind === "case") {
      holder = { name, alias, isAdmitted: cells[2] === "1", names: [], places: [] };
      type.cases.push(holder);
    } else if (kind === "entry") {
      program.entries.push((holder = { name, names: [], places: [] }));
    } else {
      holder.names.push(name);
      holder.places.push({ name, alias, shape: Number(cells[2]) });
    }
  }
  return program;
}

// A `way` leads to a part of an argument, last `step` first: a name, or a position in a list.
function $refusal(key, way, type, more) {
  let path = "";
  for (; way.outer; way = way.outer) {
    path = (typeof way.step === "number" ? `[${way.step}]` : `.${way.step}`) + path;
  }
  return $failure(key, [way.entry.name, way.step + path, type.name, more]);
}

function $found(data) {
  if (data === null) return $render("found-null");
  if (Array.isArray(data)) return $render("found-list");
  if (data instanceof $Made) {
    return $render(data.name === null ? "found-record" : "found-variant", [data.name]);
  }
  return $render($isText(data) ? "found-string" : `found-${typeof data}`, [data]);
}

function $findCase(type, data) {
  if (!(data instanceof $Made) || (data.name === null) !== (type.sort === "record")) return -1;
  if (type.sort === "record") return 0;
  if (type.sort === "sum") {
    return type.cases.findIndex(({ name, alias }) => name === data.name || alias === data.name);
  }
  const fits = ({ name, names }) =>
    name === data.name &&
    names.length === data.names.length &&
    names.every((capture) => data.names.includes(capture));
  if (!$program.taken.some(fits)) throw $failure("entry-not-taken", [data.name]);
  return type.cases.findIndex((each) => each.isAdmitted && fits(each));
}

function $admitFields(way, type, tag, data, isHost) {
  const { places, names } = type.cases[tag];
  const given = [];
  data.names.forEach((name, at) => {
    const fits = (place) => place.name === name || place.alias === name;
    const position = names[at] === name ? at : places.findIndex(fits);
    if (position < 0) throw $refusal("entry-unknown-field", way, type, name);
    if (position in given) throw $refusal("entry-repeated-field", way, type, names[position]);
    given[position] = data.values[at];
  });
  const values = [];
  for (const { name, shape } of places) {
    if (!(values.length in given) && $program.types[shape].sort !== "optional") {
      throw $refusal("entry-missing-field", way, type, name);
    }
    values.push($admit({ outer: way, step: name }, shape, given[values.length] ?? null, isHost));
  }
  return new $Made(data.name, names, values, tag);
}

const $SCALARS = {
  data: () => true,
  null: (data) => data === null,
  boolean: (data) => typeof data === "boolean",
  string: $isText,
  number: (data) => typeof data === "number",
  nat: $isNat,
  integer: Number.isSafeInteger,
  weight: (data) => typeof data === "number" && data >= 0,
};

// The data again, with the fields of each record and variant complete and in order.
function $admit(way, shape, data, isHost) {
  const type = $program.types[shape];
  if (type.sort === "optional") {
    return data === null ? null : $admit(way, type.element, data, isHost);
  } else if (type.sort === "list") {
    const admit = (item, at) => $admit({ outer: way, step: at + 1 }, type.element, item, isHost);
    if (Array.isArray(data)) return data.map(admit);
  } else if (type.sort in $SCALARS) {
    if ($SCALARS[type.sort](data)) return data;
  } else {
    if (isHost && type.sort !== "record") data = $asVariant(data);
    const tag = $findCase(type, data);
    if (tag >= 0) return $admitFields(way, type, tag, data, isHost);
  }
  throw $refusal("entry-mismatch", way, type, $found(data));
}

function $enter(position, given, limits, isHost) {
  const entry = $program.entries[position];
  if (given.length > entry.places.length) {
    throw $failure("entry-surplus-arguments", [entry.name, entry.places.length, given.length]);
  }
  const values = entry.places.map(({ name, shape }, at) => {
    const way = { outer: null, step: name, entry };
    if (at === given.length) throw $refusal("entry-missing-argument", way, $program.types[shape]);
    return $admit(way, shape, given[at], isHost);
  });
  $call.steps = 0;
  $call.maxSteps = limits.steps || Infinity;
  $call.maxDepth = limits.depth || Infinity;
  $call.inClause = false;
  return $program.dispatch(position, new $Made(null, entry.names, values));
}

function $callForHost(position, given) {
  return $guarded(() => $toHost($enter(position, $fromHost(given), $program.limits, true)));
}

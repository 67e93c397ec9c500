// Lists: persistent views of arrays that are changed in place.
//
// Writing past an array's end disturbs no other view. Any other write is noted in the array's
// `log`, as an index and the old item. A view that has not `seen` the whole log undoes the rest on
// a copy when it is next read, so only a list that is used again after a change pays for a copy.

// The log of a constant, whose array is never written.
const $FROZEN = [];
// The log of a list that is the only view of its array. Most lists stay so, and need no other.
const $ALONE = [];

class $List {
  constructor(items, log, start, length) {
    this.items = items;
    this.log = log;
    this.seen = log.length;
    this.start = start;
    this.length = length;
  }

  // The array, with this list's items from `start` on. Reading may change `start`.
  read() {
    if (this.seen !== this.log.length) this.catchUp();
    return this.items;
  }

  catchUp() {
    const { log, start, length } = this;
    let copy = null;
    for (let at = log.length - 2; at >= this.seen; at -= 2) {
      if (log[at] < start || log[at] >= start + length) continue;
      copy ??= this.items.slice(start, start + length);
      copy[log[at] - start] = log[at + 1];
    }
    if (copy) {
      this.items = copy;
      this.log = [];
      this.start = 0;
    }
    this.seen = this.log.length;
  }

  // The log, for another view or a write.
  sharedLog() {
    return this.log === $ALONE ? (this.log = []) : this.log;
  }

  toArray() {
    return this.read().slice(this.start, this.start + this.length);
  }

  view(first, end) {
    if (!(first < end)) return $EMPTY;
    return new $List(this.read(), this.sharedLog(), this.start + first, end - first);
  }

  index(position) {
    if (position >= 1 && position <= this.length && Math.floor(position) === position) {
      return this.start + position - 1;
    }
    this.refuse(position);
  }

  // Apart, so that the engine inlines `index`.
  refuse(position) {
    const key = Number.isInteger(position) ? "item-range" : "item-fraction";
    throw $failure(key, [position, this.length]);
  }

  headIndex() {
    if (this.length === 0) throw $failure("head-empty");
    return this.start;
  }

  tail() {
    if (this.length === 0) throw $failure("tail-empty");
    return this.view(1, this.length);
  }

  slice(first, last) {
    return this.view(Math.max(Math.ceil(first), 1) - 1, Math.min(Math.floor(last), this.length));
  }

  // Only for a list that is still being made, and ends where its array's items do.
  push(item) {
    this.items[this.start + this.length++] = item;
    return this;
  }

  // A log or an array that has grown out of proportion to this list is left behind.
  isWritable() {
    const most = 4 * this.length + 16;
    return this.log !== $FROZEN && this.log.length < most && this.items.length < most;
  }

  write(index, item) {
    this.sharedLog().push(index, this.items[index]);
    this.items[index] = item;
  }

  append(item) {
    if (this.length === 0) return $list([item]);
    const items = this.read();
    if (!this.isWritable()) return $list(this.toArray()).push(item);
    const end = this.start + this.length;
    if (end === items.length) items.push(item);
    else this.write(end, item);
    return new $List(items, this.sharedLog(), this.start, this.length + 1);
  }

  prepend(item) {
    this.read();
    if (this.start > 0 && this.isWritable()) {
      this.write(this.start - 1, item);
      return new $List(this.items, this.log, this.start - 1, this.length + 1);
    }
    const room = this.length >> 1;
    const items = [item];
    while (items.length <= room) items.push(item);
    for (let at = 0; at < this.length; at++) items.push(this.items[this.start + at]);
    return new $List(items, [], room, this.length + 1);
  }

  replace(position, item) {
    if (!(position >= 1 && position <= this.length && Math.floor(position) === position)) {
      return this;
    }
    if ($same(this.read()[this.start + position - 1], item)) return this;
    if (!this.isWritable()) {
      const items = this.toArray();
      items[position - 1] = item;
      return $list(items);
    }
    this.write(this.start + position - 1, item);
    return new $List(this.items, this.log, this.start, this.length);
  }

  // The shorter list is added to the longer.
  concatenate(right) {
    if (this.length === 0) return right;
    if (this.length < right.length >> 2) {
      return this.toArray().reduceRight((joined, item) => joined.prepend(item), right);
    }
    if (right.length === 0) return this;
    const added = right.toArray();
    const items = this.read();
    const isAtEnd = this.start + this.length === items.length && this.isWritable();
    if (!isAtEnd && added.length < this.length >> 2) {
      return added.reduce((joined, item) => joined.append(item), this);
    }
    const joined = isAtEnd ? this.view(0, this.length) : $list(this.toArray());
    for (const item of added) joined.push(item);
    return joined;
  }
}

function $list(items) {
  return new $List(items, $ALONE, 0, items.length);
}

// An array that grows from nothing takes room for 17 items, so a shorter one is made to measure.
function $room(most) {
  return new $List(new Array(most <= 16 ? most : 0), $ALONE, 0, 0);
}

function $constant(value) {
  return value instanceof $List ? new $List(value.toArray(), $FROZEN, 0, value.length) : value;
}

const $EMPTY = $constant($list([]));

// With room for the indexes from 0 to `last`.
function $arrayUpTo(last) {
  return new Array(last >= 0 ? Math.floor(last) + 1 : 0);
}

// Short loops over positions are common, and all read these.
const $COUNTING = Array.from({ length: 256 }, (_, at) => at + 1);

function $numbersFrom(start, end) {
  if (start === 1 && end >= 1 && end <= $COUNTING.length) {
    return new $List($COUNTING, $FROZEN, 0, Math.floor(end));
  }
  const numbers = $arrayUpTo(end - start);
  for (let at = 0; at < numbers.length; at++) numbers[at] = start++;
  return $list(numbers);
}

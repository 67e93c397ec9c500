// Numbers, their text, and SHA-256, which a browser offers only through a promise.

const $NUMERAL = /^[+-]?(\d+(\.\d+)?|\.\d+)([eE][+-]?\d+)?$/;
const $utf8 = new TextEncoder();

function $isNat(number) {
  return Number.isSafeInteger(number) && number >= 0;
}

// `Object.is`, which the engine calls unless it knows the types.
function $same(left, right) {
  return left === right ? left !== 0 || 1 / left === 1 / right : left !== left && right !== right;
}

// NaN if the text does not fit. `trim` strips just the characters that flang does.
function $readNumber(text) {
  const numeral = $units(text).trim();
  return $NUMERAL.test(numeral) ? Number(numeral) : NaN;
}

function $toNumber(text) {
  const number = $readNumber(text);
  if (Number.isFinite(number)) return number;
  const key = Number.isNaN(number) ? "to-number-malformed" : "to-number-infinite";
  throw $failure(key, [JSON.stringify($units(text))]);
}

function $numberRefusal(text) {
  const key = Number.isNaN($readNumber(text)) ? "refusal-malformed" : "refusal-infinite";
  return $text($render(key, [JSON.stringify($units(text))]));
}

function $shiftLeft(word, count) {
  return count >= 0 && count < 32 ? (Math.floor(word) << count) >>> 0 : 0;
}

function $shiftRight(word, count) {
  return count >= 0 && count < 32 ? Math.floor(word) >>> count : 0;
}

// The first 32 bits of the fractions of the roots of the first primes (FIPS 180-4).
function $rootBits(count, root) {
  const primes = [];
  for (let next = 2; primes.length < count; next++) {
    if (primes.every((prime) => next % prime)) primes.push(next);
  }
  return primes.map((prime) => ((root(prime) % 1) * 2 ** 32) | 0);
}

const $HASH_START = $rootBits(8, Math.sqrt);
const $HASH_ROUNDS = $rootBits(64, Math.cbrt);

function $hash256(units) {
  const bytes = $utf8.encode(units);
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  const view = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  view.setUint32(padded.length - 8, bytes.length / 2 ** 29);
  view.setUint32(padded.length - 4, bytes.length * 8);
  const turn = (word, count) => (word >>> count) | (word << (32 - count));
  const words = [];
  let state = $HASH_START;
  for (let block = 0; block < padded.length; block += 64) {
    let [a, b, c, d, e, f, g, h] = state;
    for (let at = 0; at < 64; at++) {
      if (at < 16) {
        words[at] = view.getInt32(block + 4 * at);
      } else {
        const early = words[at - 15];
        const late = words[at - 2];
        const spread = turn(early, 7) ^ turn(early, 18) ^ (early >>> 3);
        const mixed = turn(late, 17) ^ turn(late, 19) ^ (late >>> 10);
        words[at] = (words[at - 16] + spread + words[at - 7] + mixed) | 0;
      }
      const choice = (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g));
      const majority = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      const sum = h + choice + $HASH_ROUNDS[at] + words[at];
      [a, b, c, d, e, f, g, h] = [(sum + majority) | 0, a, b, c, (d + sum) | 0, e, f, g];
    }
    state = [a, b, c, d, e, f, g, h].map((word, at) => (word + state[at]) | 0);
  }
  return state.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

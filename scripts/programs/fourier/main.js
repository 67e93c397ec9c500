const complex = (real, imaginary) => ({ real, imaginary });
const product = (a, b) => complex(
  a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real);

const root = complex(0.9999988234517019, -0.0015339801862847655), turns = [complex(1, 0)];
while (turns.length < 2048) turns.push(product(turns.at(-1), root));

function transform(signal, stride) {
  if (signal.length === 1) return signal;
  const evens = transform(signal.filter((_, at) => at % 2 === 0), 2 * stride);
  const odds = transform(signal.filter((_, at) => at % 2 === 1), 2 * stride);
  const result = new Array(signal.length);
  for (let at = 0; at < evens.length; at++) {
    const a = evens[at], b = product(odds[at], turns[at * stride]);
    result[at] = complex(a.real + b.real, a.imaginary + b.imaginary);
    result[at + evens.length] = complex(a.real - b.real, a.imaginary - b.imaginary);
  }
  return result;
}

const size = Number(process.argv[2]);
let sum = 0;
for (let seed = 1; seed <= size; seed++) {
  const sample = (each) => complex(each * (each + seed) % 101, 0);
  for (const z of transform(Array.from({ length: 4096 }, (_, at) => sample(at + 1)), 1)) {
    sum += Math.sqrt(z.real * z.real + z.imaginary * z.imaginary);
  }
}
console.log(Math.floor(sum));

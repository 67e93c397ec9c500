const size = Number(process.argv[2]);
const marks = new Uint8Array(size + 1).fill(1, 2);
for (let factor = 2; factor * factor <= size; factor++) {
  if (!marks[factor]) continue;
  for (let multiple = factor * factor; multiple <= size; multiple += factor) marks[multiple] = 0;
}
let primes = 0;
for (let each = 2; each <= size; each++) primes += marks[each];
console.log(primes);

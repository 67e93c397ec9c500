const square = (x) => x * x;
const composed = (outer, inner) => (x) => outer(inner(x));

function curveOf(seed) {
  const slope = seed % 5, offset = seed % 3;
  const line = (x) => slope * x + offset;
  const curve = composed(square, line);
  return seed % 2 === 0 ? curve : composed(line, curve);
}

function area(curve) {
  let sum = 0;
  for (let strip = 0; strip < 1000; strip++) sum += curve((strip + 0.5) * 0.001);
  return sum * 0.001;
}

const size = Number(process.argv[2]);
let sum = 0;
for (let each = 1; each <= size; each++) sum += area(curveOf(each));
console.log(Math.floor(sum));

function gcd(left, right) {
  while (right !== 0) {
    const rest = left % right;
    left = right;
    right = rest;
  }
  return left;
}

const size = Number(process.argv[2]);
let sum = 0;
for (let left = 1; left <= size; left++) {
  for (let right = 1; right <= size; right++) sum += gcd(left, right);
}
console.log(sum);

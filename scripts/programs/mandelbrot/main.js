function escapeTime(real, imaginary) {
  let x = 0, y = 0, count = 0;
  for (; count < 200 && x * x + y * y <= 4; count++) {
    const next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
  }
  return count;
}

const size = Number(process.argv[2]);
let sum = 0;
for (let row = 1; row <= size; row++) {
  for (let column = 1; column <= size; column++) {
    sum += escapeTime(3 * column / size - 2, 3 * row / size - 1.5);
  }
}
console.log(sum);

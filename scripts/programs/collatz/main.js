function steps(value) {
  let count = 0;
  while (value !== 1) {
    value = value % 2 === 0 ? value / 2 : value * 3 + 1;
    count++;
  }
  return count;
}

const size = Number(process.argv[2]);
let sum = 0;
for (let start = 1; start <= size; start++) sum += steps(start);
console.log(sum);

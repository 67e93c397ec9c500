const size = Number(process.argv[2]);
const counts = new Map();
for (let each = 1; each <= size; each++) {
  const word = `word${each * each % 100003}`;
  counts.set(word, (counts.get(word) ?? 0) + 1);
}
let sum = 0;
for (const count of counts.values()) sum += count * count;
console.log(sum);

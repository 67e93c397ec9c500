function word(seed) {
  let letters = "";
  for (let each = 1; each <= seed % 5 + 4; each++) {
    letters += "etaoinshrdlu"[seed * (seed + each) * each % 10007 % 12];
  }
  return letters;
}

const size = Number(process.argv[2]);
const counts = new Map();
for (let each = 1; each <= size; each++) {
  const key = [...word(each)].sort().join("");
  counts.set(key, (counts.get(key) ?? 0) + 1);
}
let sum = 0;
for (const count of counts.values()) sum += count * (count - 1) / 2;
console.log(sum);

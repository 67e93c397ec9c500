const size = Number(process.argv[2]);

function strand(seed) {
  return Array.from({ length: size }, (_, at) => "acgt"[(at + 1) ** 2 * seed % 10007 % 4]).join("");
}

const target = strand(7);
let above = Array.from({ length: size + 1 }, (_, at) => at);
for (const letter of strand(11)) {
  const row = [above[0] + 1];
  for (let column = 0; column < size; column++) {
    const change = target[column] === letter ? 0 : 1;
    row.push(Math.min(Math.min(row[column], above[column + 1]) + 1, above[column] + change));
  }
  above = row;
}
console.log(above[size]);

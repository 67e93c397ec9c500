const size = Number(process.argv[2]);
const steps = [99, 0, 1];

function next(cells, index) {
  const row = Math.floor(index / 100), column = index % 100;
  let around = 0;
  for (const down of steps) {
    for (const across of steps) around += cells[(row + down) % 100 * 100 + (column + across) % 100];
  }
  return around === 3 ? 1 : around === 4 ? cells[index] : 0;
}

let cells = Array.from({ length: 10000 }, (_, each) => (each * each % 1009 % 3 === 0 ? 1 : 0));
for (let generation = 0; generation < size; generation++) {
  cells = cells.map((_, index, old) => next(old, index));
}
console.log(cells.reduce((sum, each) => sum + each));

function puzzle(seed) {
  return Array.from({ length: 81 }, (_, cell) => {
    const row = Math.floor(cell / 9);
    const digit = (row * 3 + Math.floor(row / 3) + cell + seed) % 9;
    return (cell + seed) * (cell + 5) * 37 % 101 < 62 ? 0 : digit + 1;
  });
}

function fits(grid, cell, digit) {
  const column = cell % 9, corner = cell - cell % 27 + column - column % 3;
  for (let step = 0; step < 9; step++) {
    if (grid[cell - column + step] === digit || grid[step * 9 + column] === digit) return false;
    if (grid[corner + Math.floor(step / 3) * 9 + step % 3] === digit) return false;
  }
  return true;
}

function solve(grid, cell) {
  if (cell === 81) return true;
  if (grid[cell] > 0) return solve(grid, cell + 1);
  for (let digit = 1; digit <= 9; digit++) {
    if (!fits(grid, cell, digit)) continue;
    grid[cell] = digit;
    if (solve(grid, cell + 1)) return true;
    grid[cell] = 0;
  }
  return false;
}

const size = Number(process.argv[2]);
let sum = 0;
for (let seed = 1; seed <= size; seed++) {
  const grid = puzzle(seed);
  solve(grid, 0);
  sum += grid.slice(0, 9).reduce((numeral, digit) => numeral * 10 + digit, 0);
}
console.log(sum);

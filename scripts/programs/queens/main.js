const size = Number(process.argv[2]);

function isSafe(placed, column) {
  for (let rows = 1; rows <= placed.length; rows++) {
    const other = placed[placed.length - rows];
    if (other === column || other === column + rows || other === column - rows) return false;
  }
  return true;
}

function placings(placed) {
  if (placed.length === size) return 1;
  let sum = 0;
  for (let column = 1; column <= size; column++) {
    if (!isSafe(placed, column)) continue;
    placed.push(column);
    sum += placings(placed);
    placed.pop();
  }
  return sum;
}

console.log(placings([]));

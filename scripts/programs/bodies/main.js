function pulled(body, bodies) {
  let { vx, vy } = body;
  for (const other of bodies) {
    const dx = other.x - body.x, dy = other.y - body.y;
    const square = dx * dx + dy * dy + 0.5;
    const pull = 0.001 * other.mass / (square * Math.sqrt(square));
    vx += dx * pull;
    vy += dy * pull;
  }
  return { x: body.x, y: body.y, vx, vy, mass: body.mass };
}

function moved({ x, y, vx, vy, mass }) {
  return { x: x + 0.001 * vx, y: y + 0.001 * vy, vx, vy, mass };
}

const size = Number(process.argv[2]);
let bodies = [];
for (let each = 1; each <= 50; each++) {
  bodies.push({ x: each % 7, y: each % 11, vx: 0, vy: 0, mass: 1 + each % 3 });
}
for (let tick = 0; tick < size; tick++) {
  bodies = bodies.map((body) => pulled(body, bodies)).map(moved);
}
console.log(Math.floor(1000 * bodies.reduce((sum, { x, y }) => sum + (x * x + y * y), 0)));

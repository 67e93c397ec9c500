const size = Number(process.argv[2]);
const points = Array.from({ length: 20000 }, (_, at) => ({
  x: ((at + 1) * (at + 1)) % 10007 / 7,
  y: ((at + 1) * 7919) % 10009 / 3,
}));

function nearest(centres, point) {
  let best = 0, least = 1e300;
  for (let at = 0; at < centres.length; at++) {
    const across = centres[at].x - point.x, down = centres[at].y - point.y;
    const distance = across * across + down * down;
    if (distance < least) {
      best = at;
      least = distance;
    }
  }
  return best;
}

function moved(centres) {
  const heaps = centres.map(() => ({ x: 0, y: 0, count: 0 }));
  for (const point of points) {
    const at = nearest(centres, point), { x, y, count } = heaps[at];
    heaps[at] = { x: x + point.x, y: y + point.y, count: count + 1 };
  }
  return heaps.map(({ x, y, count }) => ({ x: x / Math.max(count, 1), y: y / Math.max(count, 1) }));
}

let centres = points.slice(0, 8);
for (let round = 0; round < size; round++) centres = moved(centres);
console.log(Math.floor(centres.reduce((sum, { x, y }) => sum + x + y, 0)));

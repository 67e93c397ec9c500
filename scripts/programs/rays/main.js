const vector = (x, y, z) => ({ x, y, z });
const dot = (a, b) => a.x * b.x + a.y * b.y + a.z * b.z;
const along = (a, b, far) => vector(a.x + b.x * far, a.y + b.y * far, a.z + b.z * far);

function unit(a) {
  const size = Math.sqrt(dot(a, a));
  return vector(a.x / size, a.y / size, a.z / size);
}

const balls = [1, 2, 3, 4, 5, 6].map((n) => vector(n * 1.5 - 5, n % 3 * 2 - 2, 6 + n % 2));
const sun = vector(0.6, 0, -0.8), eye = vector(0, 0, 0);

function nearest(start, aim) {
  let best = null;
  for (const centre of balls) {
    const offset = along(centre, start, -1), middle = dot(offset, aim);
    const square = middle * middle - dot(offset, offset) + 1;
    if (square < 0) continue;
    const distance = middle - Math.sqrt(square);
    if (distance >= 0.001 && (!best || distance < best.distance)) best = { centre, distance };
  }
  return best;
}

function brightness(start, aim, bounces) {
  const hit = nearest(start, aim);
  if (!hit) return 0.1;
  const point = along(start, aim, hit.distance), normal = along(point, hit.centre, -1);
  const light = Math.max(0, dot(normal, sun));
  if (bounces === 0) return light;
  return light + 0.5 * brightness(point, along(aim, normal, -2 * dot(aim, normal)), bounces - 1);
}

const size = Number(process.argv[2]);
let sum = 0;
for (let row = 1; row <= size; row++) {
  for (let column = 1; column <= size; column++) {
    sum += brightness(eye, unit(vector(column / size - 0.5, row / size - 0.5, 1)), 3);
  }
}
console.log(Math.floor(sum));

const size = Number(process.argv[2]);

function merged(one, other) {
  if (one === null) return other;
  if (other === null) return one;
  if (other.time < one.time) return merged(other, one);
  return { time: one.time, left: merged(one.right, other), right: one.left };
}

const scheduled = (heap, time) => merged(heap, { time, left: null, right: null });
const delay = (seed) => seed * 7919 % 10007;

let heap = null;
for (let each = 1; each <= 10000; each++) heap = scheduled(heap, delay(each));
for (let each = 1; each <= size; each++) {
  heap = scheduled(merged(heap.left, heap.right), heap.time + delay(each));
}
console.log(heap.time);

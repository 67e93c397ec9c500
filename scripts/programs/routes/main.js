const size = Number(process.argv[2]);
const roads = Array.from({ length: 20000 }, (_, at) => [1, 7, 31].map((f) => (at + 1) * f % 20000));

let sum = 0;
for (let start = 0; start < size; start++) {
  const distances = new Array(20000).fill(-1), queue = [start];
  distances[start] = 0;
  for (const town of queue) {
    for (const other of roads[town]) {
      if (distances[other] >= 0) continue;
      distances[other] = distances[town] + 1;
      queue.push(other);
    }
  }
  sum += distances.reduce((total, each) => total + each);
}
console.log(sum);

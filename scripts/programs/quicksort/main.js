function sorted(numbers) {
  if (numbers.length === 0) return numbers;
  const pivot = numbers[0], rest = numbers.slice(1);
  const lesser = rest.filter((each) => each < pivot);
  const others = rest.filter((each) => each >= pivot);
  return sorted(lesser).concat([pivot], sorted(others));
}

const size = Number(process.argv[2]);
const numbers = [];
for (let each = 1; each <= size; each++) {
  numbers.push((each * each % 1000003 * 7919 + each) % 1000003);
}
console.log(sorted(numbers).reduce((sum, each) => (sum * 31 + each) % 1000000007, 0));

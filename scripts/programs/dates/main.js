const lengths = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

function daysIn(year, month) {
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  return month === 2 && isLeap ? 29 : lengths[month - 1];
}

function next({ year, month, day }) {
  if (day < daysIn(year, month)) return { year, month, day: day + 1 };
  return month < 12 ? { year, month: month + 1, day: 1 } : { year: year + 1, month: 1, day: 1 };
}

const padded = (number) => String(number).padStart(2, "0");
const written = ({ year, month, day }) => `${year}-${padded(month)}-${padded(day)}`;

function read(text) {
  const [year, month, day] = text.split("-").map(Number);
  return { year, month, day };
}

const size = Number(process.argv[2]);
let today = { year: 1601, month: 1, day: 1 }, sum = 0;
for (let each = 1; each <= size; each++) {
  const found = read(written(today));
  if (each % 7 === 5) sum += found.day;
  today = next(found);
}
console.log(sum);

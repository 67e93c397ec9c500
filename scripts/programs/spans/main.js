function merge(spans) {
  const merged = [];
  for (const span of spans) {
    const last = merged.at(-1);
    if (!last || last.end < span.start) merged.push(span);
    else merged[merged.length - 1] = { start: last.start, end: Math.max(last.end, span.end) };
  }
  return merged;
}

const size = Number(process.argv[2]);
let sum = 0;
for (let day = 1; day <= size; day++) {
  const spans = Array.from({ length: 10000 }, (_, at) => {
    const each = at + 1, start = each * (each + day) % 100003;
    return { start, end: start + each % 17 + 1 };
  });
  const merged = merge(spans.sort((one, other) => one.start - other.start));
  sum += merged.reduce((covered, span) => covered + span.end - span.start, merged.length);
}
console.log(sum);

const word = (each) => "abcdefghijk".slice(0, each * each % 101 % 11 + 1);
const text = Array.from({ length: 10000 }, (_, at) => word(at + 1)).join(" ");

function wrapped(text, width) {
  const lines = [];
  let line = "";
  for (const word of text.split(" ")) {
    if (line === "") {
      line = word;
    } else if (line.length + 1 + word.length <= width) {
      line = `${line} ${word}`;
    } else {
      lines.push(line);
      line = word;
    }
  }
  lines.push(line);
  return lines;
}

let sum = 0;
for (let each = 21, size = Number(process.argv[2]); each <= size + 20; each++) {
  const width = each % 60 + 20;
  for (const line of wrapped(text, width)) sum += (width - line.length) ** 2;
}
console.log(sum);

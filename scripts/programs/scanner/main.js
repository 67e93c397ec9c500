function scan(text, sum) {
  let product = 1, value = 0;
  for (let index = 0; index < text.length; index++) {
    switch (text[index]) {
      case " ": break;
      case "+": sum += product * value; product = 1; value = 0; break;
      case "*": product *= value; value = 0; break;
      default: value = value * 10 + text.charCodeAt(index) - 48;
    }
  }
  return sum + product * value;
}

const size = Number(process.argv[2]);
const terms = [];
for (let each = 1; each <= size; each++) terms.push(`${each % 1000} * ${each % 37}`);
const text = terms.join(" + ");
let sum = 0;
for (let round = 0; round < 100; round++) sum = scan(text, sum);
console.log(sum);

const size = Number(process.argv[2]);
const values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
const names = "M CM D CD C XC L XL X IX V IV I".split(" ");
const signs = names.map((letters, at) => ({ value: values[at], letters }));

function written(value) {
  let numeral = "";
  for (const sign of signs) {
    for (; value >= sign.value; value -= sign.value) numeral += sign.letters;
  }
  return numeral;
}

function read(numeral) {
  let value = 0, at = 0;
  for (const sign of signs) {
    for (; numeral.startsWith(sign.letters, at); at += sign.letters.length) value += sign.value;
  }
  return value;
}

let sum = 0;
for (let each = 1; each <= size; each++) {
  const numeral = written(each % 4000);
  sum += numeral.length + read(numeral);
}
console.log(sum);

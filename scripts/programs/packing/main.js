const size = Number(process.argv[2]);
const letter = (each) => "abcdef"[each * each % 10007 % 6];
const text = Array.from({ length: size }, (_, at) => letter(at + 1)).join("");
const codes = new Map([..."abcdef"].map((each, code) => [each, code]));
let phrase = "", sum = 0;
for (const each of text) {
  const longer = phrase + each;
  if (codes.has(longer)) {
    phrase = longer;
  } else {
    sum += codes.get(phrase);
    if (codes.size < 4096) codes.set(longer, codes.size);
    phrase = each;
  }
}
console.log(sum + codes.get(phrase));

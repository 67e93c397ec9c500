function vowels(word) {
  let count = 0;
  for (const letter of word) if ("aeiou".includes(letter)) count++;
  return count;
}

const size = Number(process.argv[2]);
let sum = 0;
for (let each = 1; each <= size; each++) {
  const line = `parcel ${each} weighs ${each * 3} grams today`;
  for (const word of line.split(" ")) sum += vowels(word);
}
console.log(sum);

function written(seed) {
  const letters = "etaoinshrdlcumwfgypbvkjxqz";
  const letter = (each) => letters[each * (each + seed) % 10007 % (each % 26 + 1)];
  return Array.from({ length: 20000 }, (_, at) => letter(at + 1)).join("");
}

function built(text) {
  const counts = new Map();
  for (const letter of text) counts.set(letter, (counts.get(letter) ?? 0) + 1);
  const trees = [...counts].map(([letter, weight]) => ({ weight, letter }));
  while (trees.length > 1) {
    const [left, right] = trees.sort((one, other) => one.weight - other.weight).splice(0, 2);
    trees.push({ weight: left.weight + right.weight, left, right });
  }
  return trees[0];
}

function addCodes(tree, code, codes) {
  if (tree.letter) return codes.set(tree.letter, code);
  return addCodes(tree.right, code + "1", addCodes(tree.left, code + "0", codes));
}

function decoded(root, bits) {
  let text = "", tree = root;
  for (const bit of bits) {
    tree = bit === "0" ? tree.left : tree.right;
    if (tree.letter) {
      text += tree.letter;
      tree = root;
    }
  }
  return text;
}

const size = Number(process.argv[2]);
let sum = 0;
for (let seed = 1; seed <= size; seed++) {
  const text = written(seed), tree = built(text), codes = addCodes(tree, "", new Map());
  const bits = Array.from(text, (letter) => codes.get(letter)).join("");
  if (decoded(tree, bits) === text) sum += bits.length;
}
console.log(sum);

const texts = ["fish & chips", "a plain line of text", "1 < 2 & 2 < 3"], names = ["div", "p", "li"];

function page(id, depth) {
  if (depth === 0) return { text: texts[id % 3] };
  const children = [1, 2, 3, 4].map((each) => page(id * 4 + each, depth - 1));
  return { name: names[id % 3], id, children };
}

function written(node) {
  if (!node.children) return node.text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<${node.name} id=${node.id}>${node.children.map(written).join("")}</${node.name}>`;
}

const size = Number(process.argv[2]);
let sum = 0;
for (let seed = 1; seed <= size; seed++) sum += written(page(seed, 6)).length;
console.log(sum);

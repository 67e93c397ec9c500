function insert(tree, added) {
  if (tree === null) return { left: null, key: added, right: null };
  const { left, key, right } = tree;
  if (added < key) return { left: insert(left, added), key, right };
  return { left, key, right: insert(right, added) };
}

function height(tree) {
  return tree === null ? 0 : 1 + Math.max(height(tree.left), height(tree.right));
}

const size = Number(process.argv[2]);
let tree = null;
for (let each = 1; each <= size; each++) tree = insert(tree, each * each * 7919 % 1000003);
console.log(height(tree));

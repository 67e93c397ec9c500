const height = (tree) => (tree ? tree.height : 0);
const heights = (tree) => (tree ? tree.height + heights(tree.left) + heights(tree.right) : 0);

function joined(left, key, right) {
  return { left, key, right, height: 1 + Math.max(height(left), height(right)) };
}

function turnedLeft(left, key, right) {
  return joined(joined(left, key, right.left), right.key, right.right);
}

function turnedRight(left, key, right) {
  return joined(left.left, left.key, joined(left.right, key, right));
}

function balanced(left, key, right) {
  const lean = height(left) - height(right);
  if (lean > 1) {
    const isBent = height(left.right) > height(left.left);
    return turnedRight(isBent ? turnedLeft(left.left, left.key, left.right) : left, key, right);
  }
  if (lean < -1) {
    const isBent = height(right.left) > height(right.right);
    return turnedLeft(left, key, isBent ? turnedRight(right.left, right.key, right.right) : right);
  }
  return joined(left, key, right);
}

function insert(tree, added) {
  if (!tree) return joined(null, added, null);
  if (added < tree.key) return balanced(insert(tree.left, added), tree.key, tree.right);
  return balanced(tree.left, tree.key, insert(tree.right, added));
}

let tree = null;
for (let each = 1, size = Number(process.argv[2]); each <= size; each++) {
  tree = insert(tree, (each * each) % 100003);
}
console.log(heights(tree));

function multiplied(groups, factor) {
  const done = [];
  for (let at = 0, carry = 0; at < groups.length || carry > 0; at++) {
    const product = at < groups.length ? groups[at] * factor + carry : carry;
    carry = Math.floor(product / 10000);
    done.push(product % 10000);
  }
  return done;
}

let groups = [1];
for (let factor = 1, size = Number(process.argv[2]); factor <= size; factor++) {
  groups = multiplied(groups, factor);
}
console.log(groups.reduce((sum, group) => sum + group, 0));

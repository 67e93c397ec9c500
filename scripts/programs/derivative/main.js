const constant = (value) => ({ kind: "constant", value });
const unknown = { kind: "unknown" }, zero = constant(0), one = constant(1);
const isConstant = (formula, wanted) => formula.kind === "constant" && formula.value === wanted;

function add(left, right) {
  if (isConstant(left, 0)) return right;
  if (isConstant(right, 0)) return left;
  return { kind: "sum", left, right };
}

function multiply(left, right) {
  if (isConstant(left, 0) || isConstant(right, 1)) return left;
  if (isConstant(right, 0) || isConstant(left, 1)) return right;
  return { kind: "product", left, right };
}

function polynomial(shift, degree) {
  if (degree === 0) return one;
  return multiply(add(unknown, constant(shift + degree)), polynomial(shift, degree - 1));
}

function derivative(formula) {
  switch (formula.kind) {
    case "constant": return zero;
    case "unknown": return one;
    case "sum": return add(derivative(formula.left), derivative(formula.right));
    case "product": {
      const { left, right } = formula;
      return add(multiply(derivative(left), right), multiply(left, derivative(right)));
    }
  }
}

function value(formula, x) {
  switch (formula.kind) {
    case "constant": return formula.value;
    case "unknown": return x;
    case "sum": return value(formula.left, x) + value(formula.right, x);
    case "product": return value(formula.left, x) * value(formula.right, x);
  }
}

const size = Number(process.argv[2]);
let sum = 0;
for (let each = 1; each <= size; each++) {
  let formula = polynomial(each % 10, 8);
  for (let order = 0; order < 5; order++) formula = derivative(formula);
  sum += value(formula, 2);
}
console.log(sum);

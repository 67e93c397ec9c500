const variable = (index) => ({ kind: "variable", index });
const lambda = (body) => ({ kind: "lambda", body });
const call = (callee, argument) => ({ kind: "apply", callee, argument });
const successor = {};

function numeral(count) {
  let body = variable(0);
  for (let each = 0; each < count; each++) body = call(variable(1), body);
  return lambda(lambda(body));
}

function found(scope, index) {
  for (; index > 0; index--) scope = scope.outer;
  return scope.value;
}

function evaluated(term, scope) {
  switch (term.kind) {
    case "variable": return found(scope, term.index);
    case "lambda": return { body: term.body, scope };
    default: return applied(evaluated(term.callee, scope), evaluated(term.argument, scope));
  }
}

function applied(callee, value) {
  return callee === successor ? value + 1 : evaluated(callee.body, { value, outer: callee.scope });
}

const size = Number(process.argv[2]);
let sum = 0;
for (let each = 1; each <= size; each++) {
  const power = evaluated(call(numeral(7), numeral(each % 3 + 4)), null);
  sum += applied(applied(power, successor), 0);
}
console.log(sum);

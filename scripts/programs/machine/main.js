const size = Number(process.argv[2]);
const code = [
  ["push", size], ["push", 1], ["push", 31], ["multiply"], ["over"], ["add"], ["push", 1000003],
  ["remainder"], ["swap"], ["push", -1], ["add"], ["swap"], ["over"], ["jump", 2], ["halt"],
].map(([name, value = 0]) => ({ name, value }));

function run(code) {
  const stack = [];
  for (let place = 0; ; ) {
    const { name, value } = code[place++];
    switch (name) {
      case "push": stack.push(value); break;
      case "over": stack.push(stack[stack.length - 2]); break;
      case "halt": return stack.pop();
      case "jump": if (stack.pop() > 0) place = value; break;
      default: {
        const right = stack.pop(), left = stack.pop();
        if (name === "add") stack.push(left + right);
        else if (name === "multiply") stack.push(left * right);
        else if (name === "remainder") stack.push(left % right);
        else stack.push(right, left);
      }
    }
  }
}

console.log(run(code));

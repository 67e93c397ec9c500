// Failures and limits. The wording of a failure is in the program's description.

export class FlangError extends Error {
  constructor(code, message) {
    super(message);
    this.name = "FlangError";
    this.code = code;
  }
}

const $call = { steps: 0, maxSteps: 0, maxDepth: 0, inClause: false };

function $render(key, holes = []) {
  return $program.messages.get(key).wording.replace(/\{(\d)\}/g, (_, hole) => `${holes[hole]}`);
}

function $failure(key, holes = []) {
  return new FlangError($program.messages.get(key).code, $render(key, holes));
}

function $countStep(name, depth) {
  if (++$call.steps > $call.maxSteps) throw $failure("step-limit", [name, $call.maxSteps, depth]);
}

function $checkDepth(name, depth) {
  if (depth > $call.maxDepth) throw $failure("depth-limit", [name, $call.maxDepth, depth]);
}

export function setLimits({ steps = $program.limits.steps, depth = $program.limits.depth }) {
  for (const [name, limit] of Object.entries({ steps, depth })) {
    if (!$isNat(limit)) throw new RangeError($render("host-bad-limit", [name]));
  }
  $program.limits = { steps, depth };
}

// Engines tell a full stack from a string or an array that is too long only by their wording.
function $guarded(work) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RangeError) && error.name !== "InternalError") throw error;
    throw $failure(/stack|recursion/.test(error.message) ? "host-stack" : "out-of-memory");
  }
}

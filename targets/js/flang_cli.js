// {{banner}}
//
// The driver: answer requests, one to a line, until the input ends. They are answered by a worker,
// since only a worker can have a large stack, or run out of memory without ending the process.
import { isUtf8 } from "node:buffer";
import { once } from "node:events";
import { createReadStream, fstatSync } from "node:fs";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { $driver } from "./{{m}}.js";
import { answer, refusal } from "./flang_requests.js";

const { $failure, $render } = $driver;
const MAX_REQUEST_BYTES = 256 * 2 ** 20;
const STACK_MEGABYTES = 512;
const CAUSES = { EACCES: "denied", EISDIR: "directory", ENOSPC: "full", EDQUOT: "full" };

function giveUp({ code, message }) {
  process.stderr.write(`${code}: ${message}\n`);
  process.exit(1);
}

function giveUpOnStream(key, subject, error) {
  if (error.code === "EPIPE" && process.platform !== "win32") {
    // Node ignores the signal until a listener has come and gone.
    process.on("SIGPIPE", giveUp).off("SIGPIPE", giveUp).kill(process.pid, "SIGPIPE");
  }
  giveUp($failure(key, [$render(subject), $render(`cause-${CAUSES[error.code] ?? "other"}`)]));
}

// The bytes of each line, or null for one that is too long.
async function* readLines() {
  let pieces = [];
  let size = 0;
  const keep = (piece) => (size += piece.length) <= MAX_REQUEST_BYTES && pieces.push(piece);
  const line = () => (size > MAX_REQUEST_BYTES ? null : Buffer.concat(pieces));
  try {
    // `process.stdin` would read a directory as empty.
    const input = fstatSync(0).isDirectory() ? createReadStream("", { fd: 0 }) : process.stdin;
    for await (let chunk of input) {
      for (let end; (end = chunk.indexOf("\n")) >= 0; chunk = chunk.subarray(end + 1)) {
        keep(chunk.subarray(0, end));
        yield line();
        [pieces, size] = [[], 0];
      }
      keep(chunk);
    }
  } catch (error) {
    giveUpOnStream("io-read", "subject-input", error);
  }
  if (size) yield line();
}

// How many bytes from the start are whole, well-formed characters.
function validBytes(bytes) {
  let at = 0;
  for (;;) {
    const size = [1, 2, 3, 4].find((size) => isUtf8(bytes.subarray(at, at + size)));
    if (!size) return at;
    at += size;
  }
}

async function serve() {
  let worker = null;
  let number = 0;
  const ask = async (line) => {
    const resourceLimits = { stackSizeMb: STACK_MEGABYTES };
    worker ??= new Worker(new URL(import.meta.url), { resourceLimits });
    worker.postMessage(line);
    try {
      return (await once(worker, "message"))[0];
    } catch (error) {
      if (error.code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
      worker = null;
      return refusal($failure("out-of-memory"));
    }
  };
  process.stdout.on("error", (error) => giveUpOnStream("io-write", "subject-output", error));
  for await (const bytes of readLines()) {
    number++;
    if (bytes && !isUtf8(bytes)) {
      giveUp($failure("driver-not-text", [number, validBytes(bytes) + 1]));
    }
    const line = number === 1 ? bytes?.toString().replace(/^\ufeff/, "") : bytes?.toString();
    if (bytes && !/[^ \t\r]/.test(line)) continue;
    const reply = bytes ? await ask(line) : refusal($failure("driver-too-large"));
    await new Promise((resolve) => process.stdout.write(`${reply}\n`, resolve));
  }
  await worker?.terminate();
}

if (isMainThread) await serve();
else parentPort.on("message", (line) => parentPort.postMessage(answer(line)));

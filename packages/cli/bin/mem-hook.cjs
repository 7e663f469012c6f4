#!/usr/bin/env node
// A host starts this for every tool call. It runs the bundles in dist/ from V8's code cache, which skips compiling them.
// This file itself is compiled each time, so writing that cache is left to src/hook/code-cache.ts.
// A Node that is too old has to get as far as the message at the end.
const builtin = process.getBuiltinModule ?? require;
const fs = builtin("node:fs");
const { Script } = builtin("node:vm");

const { XDG_CACHE_HOME = "", HOME, USERPROFILE } = process.env;
const home = HOME || USERPROFILE;
const cacheRoot = XDG_CACHE_HOME[0] === "/" || XDG_CACHE_HOME[1] === ":" ? XDG_CACHE_HOME : home && `${home}/.cache`;
const codeFolder = cacheRoot && !process.versions.bun && !process.versions.deno && `${cacheRoot}/mem/code`;
/** V8 can crash on damaged code. Ours gets this modification time, which any later write would change. */
const SEAL_MS = 1e12;

/** Runs a bundle, and returns what src/hook/code-cache.ts calls a `Bundle`. */
function load(name, event) {
  const filename = `${__dirname}/../dist/${name}.cjs`;
  const { ino, size, ctimeMs } = fs.statSync(filename);
  const revision = `${ino}-${size}-${Math.round(ctimeMs)}`;
  const file = codeFolder && `${codeFolder}/${name}-${event}-${revision}-${process.version}-${process.arch}`;
  const source = new TextDecoder().decode(read(filename, size));
  const saved = file ? readCode(file) : undefined;
  const script = new Script(source, { filename, cachedData: saved?.code });
  const bundle = {};
  script.runInThisContext()(bundle, builtin);
  const paths = saved && !script.cachedDataRejected ? saved.paths : [];
  return { exports: bundle.exports, revision, script, cache: file ? { file, paths, sealMs: SEAL_MS } : undefined };
}

/** The file is V8's data, then a line that names the paths through the program which that data covers. */
function readCode(file) {
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (stats?.mtimeMs !== SEAL_MS) return undefined;
    const bytes = read(file, stats.size);
    const end = bytes.lastIndexOf(10);
    return { code: bytes.subarray(0, end), paths: JSON.parse(new TextDecoder().decode(bytes.subarray(end))) };
  } catch {
    return undefined;
  }
}

/** One buffer is reused, so the next call overwrites the result. */
let space = new Uint8Array(1 << 20);

function read(file, size) {
  if (size >= space.length) space = new Uint8Array(size + 1);
  const descriptor = fs.openSync(file, "r");
  const count = fs.readSync(descriptor, space, 0, size + 1, 0);
  fs.closeSync(descriptor);
  if (count !== size) throw new Error(`${file} changed while it was read`);
  return space.subarray(0, size);
}

/** The start of the payload. src/hook/standard-streams.ts reads the rest, and reports what goes wrong. */
function readHead() {
  const head = new Uint8Array(4096);
  try {
    // A terminal would keep us waiting for a payload that nobody is going to type.
    const isSent = !process.argv.includes("--help") && !fs.fstatSync(0).isCharacterDevice();
    return isSent ? head.subarray(0, fs.readSync(0, head, 0, head.length, null)) : undefined;
  } catch {
    return head.subarray(0, 0);
  }
}

async function run() {
  if (process.argv[2] === "--which") return void fs.writeSync(1, `${__filename}\n`);
  const head = readHead();
  // Each kind of event has its own compiled code, so that it loads only the functions that it runs.
  const event = /"hook_event_name": ?"(\w{1,32})"/.exec(new TextDecoder().decode(head))?.[1] ?? "other";
  const light = load("hook", event);
  await light.exports.main(head, light, () => load("hook-handlers", event));
  // Everything is written, and an orderly shutdown would take another millisecond.
  process.exit(0);
}

// Even a broken installation exits with 0: hosts take some other codes for a refusal of the tool call.
run().catch((error) => process.stderr.write(`mem-hook cannot start: ${error.message}. Run \`mem doctor\`.\n`));

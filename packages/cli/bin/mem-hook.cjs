#!/usr/bin/env node
// A host starts this for every tool call. It runs the bundles in dist/ from V8's code cache, which skips compiling them.
const fs = require("node:fs");
const { Script } = require("node:vm");

const { XDG_CACHE_HOME = "", HOME, USERPROFILE } = process.env;
const home = HOME || USERPROFILE;
const cacheRoot = XDG_CACHE_HOME[0] === "/" || XDG_CACHE_HOME[1] === ":" ? XDG_CACHE_HOME : home && `${home}/.cache`;
const codeFolder = cacheRoot && !process.versions.bun && !process.versions.deno && `${cacheRoot}/mem/code`;
/** V8 can crash on damaged code. Ours gets this modification time, which any later write would change. */
const SEAL_SECONDS = 1_000_000_000;
const MOST_CODE_FILES = 12;
const loaded = [];

/** Runs a bundle, and returns its exports with a text that identifies this build of it. */
function load(name) {
  const filename = `${__dirname}/../dist/${name}.cjs`;
  const { ino, size, ctimeMs } = fs.statSync(filename);
  const revision = `${ino}-${size}-${Math.round(ctimeMs)}`;
  const file = `${codeFolder}/${name}-${revision}-${process.version}-${process.arch}`;
  const saved = codeFolder ? readCode(file) : undefined;
  const source = `(function (module, require) {${fs.readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData: saved?.code });
  loaded.push({ file, script, paths: saved && !script.cachedDataRejected ? saved.paths : [] });
  const bundle = {};
  script.runInThisContext()(bundle, require);
  return { exports: bundle.exports, revision };
}

/** The file is V8's data, then a line that names the paths through the program which that data covers. */
function readCode(file) {
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (stats?.mtimeMs !== SEAL_SECONDS * 1000) return undefined;
    const descriptor = fs.openSync(file, "r");
    const bytes = Buffer.allocUnsafeSlow(stats.size);
    const isWhole = fs.readSync(descriptor, bytes, 0, stats.size, 0) === stats.size;
    fs.closeSync(descriptor);
    const end = bytes.lastIndexOf(10);
    return isWhole ? { code: bytes.subarray(0, end), paths: JSON.parse(bytes.toString("utf8", end)) } : undefined;
  } catch {
    return undefined;
  }
}

/** V8 saves only the functions that have run, so each new path adds to the cache once. */
function saveCode({ file, script, paths }, path) {
  if (!codeFolder || paths.includes(path)) return;
  const staged = `${file}.${process.pid}`;
  fs.mkdirSync(codeFolder, { recursive: true });
  fs.writeFileSync(
    staged,
    Buffer.concat([script.createCachedData(), Buffer.from(`\n${JSON.stringify([...paths, path])}`)]),
  );
  fs.utimesSync(staged, SEAL_SECONDS, SEAL_SECONDS);
  fs.renameSync(staged, file);
  const files = fs.readdirSync(codeFolder).map((name) => `${codeFolder}/${name}`);
  files.sort((a, b) => fs.statSync(b).ctimeMs - fs.statSync(a).ctimeMs);
  for (const old of files.slice(MOST_CODE_FILES)) fs.unlinkSync(old);
}

async function run() {
  const { exports, revision } = load("hook");
  const path = await exports.main({ revision, loadParts: () => load("hook-parts").exports });
  try {
    if (path) for (const bundle of loaded) saveCode(bundle, `${path} ${loaded.length}`);
  } catch {
    // The next event is only slower for it.
  }
  // Everything is written, and an orderly shutdown would take another millisecond.
  process.exit(0);
}

// Even a broken installation exits with 0: hosts take some other codes for a refusal of the tool call.
run().catch((error) => process.stderr.write(`mem-hook cannot start: ${error.message}. Run \`mem doctor\`.\n`));

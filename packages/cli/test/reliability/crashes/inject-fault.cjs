// A `--require` preload. It numbers the process's writing file system calls, and fails the one that FAULT names.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

const { kind, at, traceFile } = JSON.parse(process.env.FAULT);
// The product's children, such as guards, run undisturbed.
delete process.env.FAULT;

const NEED_SPACE = ["mkdirSync", "openSync", "writeFileSync", "writeSync", "copyFileSync", "fsyncSync"];
const OTHERS = ["renameSync", "unlinkSync", "rmdirSync", "rmSync", "ftruncateSync", "fchmodSync", "futimesSync"];
const { writeFileSync } = fs;
const trace = [];
let isNested = false;

function writes(name, [target, flags]) {
  if (name === "openSync") return /[wa+]/.test(String(flags));
  return target !== 1 && target !== 2;
}

function isDue(name) {
  // A full disk stays full, but still lets files be renamed and deleted.
  return kind === "ENOSPC" ? trace.length >= at && NEED_SPACE.includes(name) : trace.length === at;
}

function fail(name, [target, data]) {
  if (name === "writeFileSync") {
    const bytes = Buffer.from(data);
    writeFileSync(target, bytes.subarray(0, bytes.length >> 1));
  }
  if (kind === "kill") process.kill(process.pid, "SIGKILL");
  const syscall = name.replace(/(File)?Sync$/, "");
  throw Object.assign(new Error(`${kind}: injected fault, ${syscall}`), { code: kind, syscall, path: String(target) });
}

for (const name of [...NEED_SPACE, ...OTHERS]) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (isNested || !writes(name, args)) return real(...args);
    isNested = true;
    try {
      trace.push(`${name} ${name === "renameSync" ? args[1] : args[0]}`);
      if (isDue(name)) fail(name, args);
      return real(...args);
    } finally {
      isNested = false;
    }
  };
}
syncBuiltinESMExports();

process.on("exit", () => {
  isNested = true;
  if (traceFile) writeFileSync(traceFile, JSON.stringify(trace));
});

// Stand-ins for a model and a shell, so that the framework examples need no key and run nothing.

/** It tries `make clean`, then `python` unless it has been warned, then `python3`. */
export function nextCommand(messages) {
  const seen = JSON.stringify(messages);
  if (!seen.includes("make clean")) return "make clean";
  if (!seen.includes("Use `python3`") && !seen.includes("command not found")) return "python seed.py";
  return seen.includes("seeded") ? undefined : "python3 seed.py";
}

export function runCommand({ command }) {
  console.log(`  ran ${command}`);
  return command.startsWith("python ")
    ? { exitCode: 127, output: "bash: python: command not found" }
    : { exitCode: 0, output: "seeded" };
}

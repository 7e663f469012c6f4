// A `--require` preload that writes the process's processor time and peak memory to USAGE_FILE as it exits.
const { existsSync, readFileSync, writeFileSync } = require("node:fs");

process.on("exit", () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  // On Linux, maxRSS starts at the size of the parent process.
  const status = existsSync("/proc/self/status") ? readFileSync("/proc/self/status", "utf8") : "";
  const kibibytes = Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? maxRSS);
  writeFileSync(
    process.env.USAGE_FILE,
    JSON.stringify({ ms: (userCPUTime + systemCPUTime) / 1000, mebibytes: kibibytes / 1024 }),
  );
});

import type { Readable } from "node:stream";
import type { Run, RunResult } from "@mem/core";
import { MemError } from "@mem/core/internal";
import { errorCode } from "./fs-errors.js";
import { endGroup, endWithThisProcess, OWN_GROUP } from "./process-groups.js";

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/**
 * A `Run` for this machine. Whatever a program started is ended with it, and each output stream is cut at 64 MiB.
 *
 * @example
 * ```ts
 * import { createRun } from "@mem/fs-store";
 *
 * const run = createRun({ cwd: "." });
 * console.log((await run("node", ["--version"])).stdout);
 * ```
 */
export function createRun(defaults: { cwd?: string; env?: Readonly<Record<string, string | undefined>> } = {}): Run {
  return async (command, args, { cwd = defaults.cwd, env = defaults.env, input, timeoutMs = 60_000, signal } = {}) => {
    // Most hook events start no process, and this module is slow to load.
    const { spawn } = await import("node:child_process");
    return new Promise<RunResult>((resolve, reject) => {
      const child = spawn(command, args, { cwd, env, detached: OWN_GROUP, windowsHide: true });
      const [stdout, stderr] = [collect(child.stdout), collect(child.stderr)];
      endWithThisProcess(child);
      let timedOut = false;
      const stop = (): void => {
        timedOut = true;
        endGroup(child);
        child.stdout.destroy();
        child.stderr.destroy();
      };
      const timer = setTimeout(stop, timeoutMs);
      if (signal?.aborted) stop();
      else signal?.addEventListener("abort", stop);
      child.on("error", (cause) => {
        clearTimeout(timer);
        reject(startError(command, cause));
      });
      child.on("exit", () => endGroup(child));
      child.on("close", (exitCode) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", stop);
        resolve({ exitCode: timedOut ? null : exitCode, stdout: stdout(), stderr: stderr(), timedOut });
      });
      // A program may exit without reading its input.
      child.stdin.on("error", () => {}).end(input);
    });
  };
}

function collect(stream: Readable): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on("data", (chunk: Buffer) => {
    if (size < MAX_OUTPUT_BYTES) chunks.push(chunk);
    size += chunk.length;
  });
  return () => Buffer.concat(chunks).toString("utf8");
}

function startError(command: string, cause: Error): MemError {
  return errorCode(cause) === "ENOENT"
    ? new MemError("command_not_found", `Cannot run ${command}. Install it, and check PATH and the working folder.`, {
        cause,
      })
    : new MemError("command_failed", `Cannot run ${command}: ${cause.message}`, { cause });
}

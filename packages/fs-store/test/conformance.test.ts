import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { deserialize, serialize } from "node:v8";
import { MemError } from "@mem/core";
import { storageConformance } from "@mem/core/testing";
import { createFsStorage } from "@mem/fs-store";
import { describe, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../../scripts/test-support/scratch.js";

function storageInAnotherProcess(root) {
  const child = spawn(process.execPath, [fileURLToPath(new URL("storage-process.mjs", import.meta.url)), root], {
    env: {},
  });
  onTestFinished(() => child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${serialize(message).toString("base64")}\n`);

  async function exchange(method, args, change) {
    send({ method, args });
    for (;;) {
      const reply = deserialize(Buffer.from((await lines.next()).value, "base64"));
      if (reply.error) throw new MemError(reply.error.code, reply.error.message);
      if (!reply.change) return reply.value;
      try {
        send({ next: change(reply.current) });
      } catch (error) {
        send({ error });
      }
    }
  }

  let last = Promise.resolve();
  function call(method, args, change) {
    last = last.catch(() => {}).then(() => exchange(method, args, change));
    return last;
  }
  return {
    read: (...args) => call("read", args),
    list: (...args) => call("list", args),
    append: (...args) => call("append", args),
    move: (...args) => call("move", args),
    update: (path, change) => call("update", [path], change),
  };
}

describe.each([
  ["in one process", (root) => createFsStorage({ root })],
  ["for a cache", (root) => createFsStorage({ root, durable: false })],
  ["with a process for each handle", storageInAnotherProcess],
])("fs storage %s", (_, open) => {
  const cases = storageConformance(() => {
    const root = `${scratchFolder()}/not yet made`;
    return { open: () => open(root) };
  });
  for (const { name, run } of cases) test(name, run);
});

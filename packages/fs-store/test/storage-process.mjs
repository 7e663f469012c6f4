// Serves one fs storage over standard input and output, so that a test can race real processes.
import { readSync, writeSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import { createFsStorage } from "@mem/fs-store";

const storage = createFsStorage({ root: process.argv[2], durable: false });

function retrying(action) {
  for (;;) {
    try {
      return action();
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

function send(message) {
  const line = Buffer.from(`${serialize(message).toString("base64")}\n`);
  for (let sent = 0; sent < line.length; ) sent += retrying(() => writeSync(1, line, sent));
}

// Blocking, because `update` must get the parent's answer while it holds the lock.
function receive() {
  const chunk = Buffer.alloc(65_536);
  let line = "";
  while (!line.endsWith("\n")) {
    const size = retrying(() => readSync(0, chunk));
    if (size === 0) process.exit();
    line += chunk.toString("latin1", 0, size);
  }
  return deserialize(Buffer.from(line, "base64"));
}

function changeInParent(current) {
  send({ change: true, current });
  const { next, error } = receive();
  if (error) throw error;
  return next;
}

for (;;) {
  const { method, args } = receive();
  try {
    send({ value: await storage[method](...args, ...(method === "update" ? [changeInParent] : [])) });
  } catch ({ code, message }) {
    send({ error: { code, message } });
  }
}

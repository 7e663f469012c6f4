// Importing node:fs as an ES module also loads its streams and promises, a sixth of Node's own start-up time.
export const fs: typeof import("node:fs") = process.getBuiltinModule("node:fs");

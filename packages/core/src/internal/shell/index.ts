// The one shell parser, for triggers, guards and learning. It is outside the compatibility promise.
export { changedPaths } from "../../shell/changed-paths.js";
export { argumentForms, type Invocation, invokes } from "../../shell/invocation.js";
export { parseShell } from "../../shell/parse-shell.js";
export { type CommandLine, readCommandLine } from "../../shell/read-line.js";
export { isShellTool, isWritingTool } from "../../shell/tools.js";

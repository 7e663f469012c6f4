// Plumbing for the mem command, outside the compatibility promise.
export { projectAutoMemoryFolder, userAutoMemoryFolder } from "../crystallize/auto-memory-setting.js";
export { type Machine, openMachine } from "../machine.js";
export * from "../report/report-data.js";

import manifest from "../../package.json" with { type: "json" };
import type { Program } from "./open-project.js";

/** The loop as this package holds it. `mem-hook` has a bundle of its own. */
export const LIBRARY_PROGRAM: Program = {
  name: "library",
  revision: manifest.version,
  loadHandlers: () => import("../handlers/index.js"),
};

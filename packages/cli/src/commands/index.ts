import type { Command } from "commander";

interface CommandGroup {
  heading: string;
  names: readonly string[];
  load(): Promise<{ register(program: Command): void }>;
}

const GROUPS: readonly CommandGroup[] = [
  { heading: "Memories:", names: ["init"], load: () => import("./init/index.js") },
  { heading: "Memories:", names: ["import"], load: () => import("./import/index.js") },
  {
    heading: "Memories:",
    names: ["remember", "update", "list", "show", "forget"],
    load: () => import("./memories/index.js"),
  },
  { heading: "Memories:", names: ["learn", "review"], load: () => import("./learn/index.js") },
  { heading: "Memories:", names: ["extract"], load: () => import("./extract/index.js") },
  { heading: "Memories:", names: ["recall", "refs", "sleep", "restore"], load: () => import("./refs/index.js") },
  { heading: "Triggers:", names: ["triggers"], load: () => import("./triggers/index.js") },
  { heading: "Triggers:", names: ["crystallize"], load: () => import("./crystallize/index.js") },
  {
    heading: "Skills:",
    names: ["log", "route", "health", "profile", "reflect", "harness"],
    load: () => import("./router/index.js"),
  },
  { heading: "Skills:", names: ["skills"], load: () => import("./skills/index.js") },
  { heading: "Coding agents:", names: ["install", "uninstall", "doctor"], load: () => import("./hosts/index.js") },
  { heading: "Coding agents:", names: ["mcp"], load: () => import("./mcp/index.js") },
  { heading: "Overview:", names: ["global"], load: () => import("./global/index.js") },
  { heading: "Overview:", names: ["report"], load: () => import("./report/index.js") },
];

/** Loads only the group of the command that was typed, or every group for help and suggestions. */
export async function addCommands(program: Command, typed = ""): Promise<void> {
  const own = GROUPS.filter(({ names }) => names.includes(typed));
  for (const { heading, load } of own.length > 0 ? own : GROUPS) {
    program.commandsGroup(heading);
    (await load()).register(program);
  }
}

import type { Command } from "commander";
import { addForget } from "./forget.js";

import { addList } from "./list.js";
import { addRemember, addUpdate } from "./remember.js";
import { addShow } from "./show.js";

export function register(program: Command): void {
  for (const add of [addRemember, addUpdate, addList, addShow, addForget]) add(program);
}

import { shortHash } from "@mem/core/internal";
import manifest from "../../package.json" with { type: "json" };
import type { Dependencies } from "./event-context.js";

/** A folder of the cache that hooks, the SDK and the CLI of one release share. Only a folder on a disk has one. */
export function projectCache({ storage }: Dependencies, use: "parsed" | "routes"): string | undefined {
  return storage.root && `${use}/${shortHash(`${storage.root}\n${manifest.version}`)}`;
}

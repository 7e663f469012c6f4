import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const REPOSITORY: string = fileURLToPath(new URL("..", import.meta.url));

export interface Manifest {
  name: string;
  version: string;
  private?: boolean;
  files?: string[];
  exports?: Record<string, string | { types: string; default: string }>;
  dependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

export function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

/** The packages that are published, by the name of their folder. */
export function publishedPackages(): { name: string; folder: string; manifest: Manifest }[] {
  return readdirSync(join(REPOSITORY, "packages"))
    .map((name) => ({ name, folder: join(REPOSITORY, "packages", name) }))
    .map((found) => ({ ...found, manifest: readManifest(found.folder) }))
    .filter(({ manifest }) => !manifest.private);
}

/** The import paths that a package promises, such as `.` and `./text`. */
export function publicSubpaths({ exports = {} }: Manifest): string[] {
  return Object.keys(exports).filter((subpath) => !/^\.\/(?:internal|package\.json)/.test(subpath));
}

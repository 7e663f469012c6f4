// npm run test:packages: checks each built package as npm and TypeScript users will get it.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { publicSubpaths, publishedPackages } from "./workspace.js";

const tarballs = mkdtempSync(join(tmpdir(), "mem-pack-"));
try {
  for (const { name, folder, manifest } of publishedPackages()) {
    const tarball = join(tarballs, `${name}.tgz`);
    execFileSync("pnpm", ["pack", "--out", tarball], { cwd: folder });
    execFileSync("publint", ["run", tarball, "--strict"], { stdio: "inherit" });
    // The packages are ES modules, which `require` loads too on every Node that they support.
    if (publicSubpaths(manifest).length > 0)
      execFileSync("attw", [tarball, "--profile", "esm-only", "--quiet"], { stdio: "inherit" });
  }
} finally {
  rmSync(tarballs, { recursive: true, force: true });
}

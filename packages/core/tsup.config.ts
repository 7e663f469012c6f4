import { defineConfig } from "tsup";
import { grayMatterWithoutEngines } from "../../scripts/gray-matter-without-engines.js";
import { libraryBuild } from "../../scripts/library-build.js";

const build = libraryBuild();
build.esbuildPlugins?.push(grayMatterWithoutEngines);

export default defineConfig(build);

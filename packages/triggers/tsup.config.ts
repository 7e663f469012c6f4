import { defineConfig } from "tsup";
import { libraryBuild } from "../../scripts/library-build.js";

// Each entry is one file: shared chunks would add a third to the cost of importing the matcher.
export default defineConfig({ ...libraryBuild(), splitting: false });

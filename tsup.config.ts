import { defineConfig } from "tsup";
import { libraryBuild } from "./scripts/library-build.js";

// tsup runs in each library's folder and finds this file, unless the library has its own.
export default defineConfig(libraryBuild());

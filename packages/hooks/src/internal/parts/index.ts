// The heavy half of the mem-hook bundle, outside the compatibility promise.
export * from "../../parts/index.js";

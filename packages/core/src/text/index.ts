export { createSearchIndex, type SearchIndex } from "./search-index.js";
export { similarity } from "./similarity.js";
export { tokenize } from "./tokenize.js";

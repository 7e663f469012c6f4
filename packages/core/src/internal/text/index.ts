// Text plumbing for the other mem packages, outside the compatibility promise.
export { bestPlaces, createFieldIndex } from "../../text/search-index.js";
export { jaccard, nearestNames, setCosine, sharedCount } from "../../text/similarity.js";
export { STOP_WORDS } from "../../text/stop-words.js";
export { stem } from "../../text/tokenize.js";

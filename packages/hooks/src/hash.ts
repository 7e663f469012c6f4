export { shortHash } from "@mem/core/internal";

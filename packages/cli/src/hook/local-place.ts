export { createFsStorage as openLocalPlace } from "@mem/fs-store";

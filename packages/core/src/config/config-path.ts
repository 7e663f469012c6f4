export const CONFIG_PATH = ".crux/crux-memories.json";

/** Loaded on first use, since comparing and saving lessons need none of it. */
export const loadFinder = (): Promise<typeof import("./find-insights.js")> => import("./find-insights.js");

const anyOf = (...phrases: string[]): string => String.raw`\b(?:${phrases.join("|").replaceAll(" ", "\\s+")})\b`;

/** The prompt vetoes that `exclude_preset` names. */
export const PRESETS: ReadonlyMap<string, string> = new Map([
  [
    "git-ops",
    anyOf(
      "git (?:merge|push|rebase|cherry-pick|reset|checkout)",
      "gh pr (?:merge|view|checks|create|edit)",
      "cascade-merge",
      "merge conflict",
    ),
  ],
  ["ci-monitor", anyOf("gh run (?:view|rerun|watch)", "gh pr checks", "follow-up-next", "--log-failed")],
  [
    "review-comment-handling",
    anyOf("review (?:thread|comment)", "--(?:solve|skip)-comment", "(?:cursor|copilot)\\[bot\\]"),
  ],
]);

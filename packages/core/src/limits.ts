/** Bounds on untrusted input, far above real use. docs/reference/reliability.md lists them. */
export const LIMITS = {
  textFileBytes: 8 * 1024 * 1024,
  yamlCharacters: 1024 * 1024,
  nestingDepth: 64,
  yamlAliases: 100,
} as const;

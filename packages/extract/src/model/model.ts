/** One call to a language model. Secrets are already masked. */
export interface ModelRequest {
  system: string;
  prompt: string;
  maxOutputTokens: number;
  /** Aborted when the time limit passes. */
  signal: AbortSignal;
}

/** Any language model, as a function from a request to the text of its reply. */
export type Model = (request: ModelRequest) => Promise<string>;

/** Bounds on one work item's use of a model. */
export interface ModelLimits {
  /** For an item in which the built-in finder shortlists nothing. Any other takes one call. Default: 8. */
  maxCalls?: number;
  /** For one prompt; at least 2,000. Default: 32,000. */
  maxPromptCharacters?: number;
  /** For one call. Default: 120,000. */
  timeoutMs?: number;
}

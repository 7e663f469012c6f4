/** What one source of evidence says about a red flag. */
export interface Finding {
  confidence: "likely" | "possibly";
  evidence: string;
  /** It shows that the problem is not gone, which outweighs any other source. */
  isContrary?: boolean;
}

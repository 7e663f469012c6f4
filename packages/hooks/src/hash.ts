/** A short name for a text, safe in a path. It is not cryptographic: node:crypto takes longer to load than a hook runs. */
export function shortHash(text: string): string {
  const { imul } = Math;
  let [low, high] = [0x811c9dc5 | 0, 0x2545f491];
  for (let i = 0, end = text.length; i < end; i++) {
    low = imul(low ^ text.charCodeAt(i), 0x01000193);
    high = imul(high ^ low, 0x9e3779b1 | 0) ^ (high >>> 15);
  }
  return (high >>> 0).toString(16).padStart(8, "0") + (low >>> 0).toString(16).padStart(8, "0");
}

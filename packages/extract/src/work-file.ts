/** One file of a work item. */
export interface WorkFile {
  path: string;
  text: string;
}

/** The lines that a lesson comes from. */
export interface Evidence {
  file: string;
  /** 1-based and inclusive. A passage is at most 8 lines. */
  from: number;
  to: number;
  /** Text that stands in those lines, apart from white space. */
  quote: string;
}

export function placeOf({ file, from, to }: Evidence): string {
  return `${file}:${from}${to > from ? `-${to}` : ""}`;
}

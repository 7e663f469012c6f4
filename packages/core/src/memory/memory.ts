export const MEMORY_TYPES = ["core", "redflag", "goal", "learning", "idea", "archived"] as const;

/** The kinds of memory, in their default order of priority. */
export type MemoryType = (typeof MEMORY_TYPES)[number];

/** Who a memory is for: every agent, or one. */
export type MemoryScope = "base" | `agents/${string}`;

/** A `*.memory.md` or `*.memory.crux.md` file. */
export interface Memory {
  /** The file name without its suffix. Unique across types and scopes, and never derived from the title on reading. */
  slug: string;
  path: string;
  /** Fixed at creation. The earliest files have none. */
  id?: string;
  title: string;
  description: string;
  type: MemoryType;
  scope: MemoryScope;
  strength: number;
  /** `YYYY-MM-DD`. */
  created?: string;
  /** `YYYY-MM-DD`. */
  modified?: string;
  /** The work item it came from, or `adhoc`. */
  source?: string;
  tags: string[];
  compressed: boolean;
  body: string;
  /** Every other front matter key, such as `pinned` or `trigger_pretool`, under its spelling in the file. */
  fields: Record<string, unknown>;
}

/** What it takes to create a memory. Secrets in its prose are masked. */
export interface MemoryInput {
  type: MemoryType;
  title: string;
  /** Default: the title. */
  description?: string;
  tags?: readonly string[];
  /** Default: the description. */
  body?: string;
  /** Default: `base`. */
  scope?: MemoryScope;
  /** Default: `adhoc`. */
  source?: string;
  /** Default: made from the title, and numbered if that is taken. */
  slug?: string;
  /** Stores a body that is already compressed as `*.memory.crux.md`. Default: `false`. */
  compressed?: boolean;
  /** Further front matter, written as given and not masked. Trigger fields that cannot work are refused. */
  fields?: Readonly<Record<string, unknown>>;
}

/** The parts of a memory to change. A new type or scope moves the file. */
export interface MemoryPatch {
  type?: MemoryType;
  scope?: MemoryScope;
  title?: string;
  description?: string;
  tags?: readonly string[];
  body?: string;
  strength?: number;
  source?: string;
  /** Further front matter to set, not masked. `undefined` removes a key. */
  fields?: Readonly<Record<string, unknown>>;
}

export function isMemoryType(value: unknown): value is MemoryType {
  return MEMORY_TYPES.includes(value as MemoryType);
}

import type { Git, Memory } from "@mem/core";
import { sharedCount } from "@mem/core/internal/text";
import type { FileDiff } from "../changes/file-diff.js";
import type { WorkFile } from "../work-file.js";
import { isProseFile } from "./code.js";
import { type CodeChange, changesCode, toCodeChange } from "./code-change.js";
import { findLeftover, weighDiff } from "./diff-evidence.js";
import type { Finding } from "./finding.js";
import { weighOutcomes } from "./outcome-evidence.js";
import { readOutcomes, termsOf } from "./outcomes.js";
import { readRedFlag } from "./red-flag.js";

/** A larger diff shares some words with any red flag. */
const MOST_FILES_FOR_TAGS = 50;

export interface ResolutionSources {
  redflags: readonly Memory[];
  /** The work item, with secrets masked. */
  files: readonly WorkFile[];
  /** Without the work item's own files and the memory store's. */
  diff: readonly FileDiff[];
  git?: Git;
}

export interface Resolution {
  memory: Memory;
  confidence: "likely" | "possibly";
  evidence: string;
}

/** The red flags that the work seems to have fixed, the `likely` ones first. */
export async function findResolvedBugs({ redflags, files, diff, git }: ResolutionSources): Promise<Resolution[]> {
  if (redflags.length === 0) return [];
  const changes = diff.map(toCodeChange);
  const code = changes.filter((change) => !isProseFile(change.file.path) && changesCode(change));
  const areas = diff.length > MOST_FILES_FOR_TAGS ? [] : code.map(toArea);
  const outcomes = readOutcomes(files);
  const resolutions: Resolution[] = [];
  for (const memory of redflags) {
    const flag = readRedFlag(memory);
    const inAccount = weighOutcomes(memory, outcomes);
    let inCode = (await weighDiff(flag, changes, git)) ?? weighAreas(memory, areas);
    if (git && inAccount?.confidence === "likely" && !inCode?.isContrary) {
      inCode = (await findLeftover(flag, changes, git)) ?? inCode;
    }
    const finding = combine(inCode, inAccount);
    if (finding) resolutions.push({ memory, ...finding });
  }
  return resolutions.sort((a, b) => Number(b.confidence === "likely") - Number(a.confidence === "likely"));
}

function combine(inCode?: Finding, inAccount?: Finding): Omit<Resolution, "memory"> | undefined {
  if (inAccount?.isContrary && inCode?.confidence !== "likely") return undefined;
  const findings = [inCode, inAccount].filter((finding) => finding !== undefined);
  if (findings.length === 0) return undefined;
  const isLikely = findings.some(({ confidence }) => confidence === "likely") && !findings.some((f) => f.isContrary);
  return { confidence: isLikely ? "likely" : "possibly", evidence: findings.map(({ evidence }) => evidence).join(" ") };
}

/** The words of one changed file. */
interface ChangedFileWords {
  path: string;
  inPath: Set<string>;
  inCode: Set<string>;
}

function toArea({ file: { path }, added, removed }: CodeChange): ChangedFileWords {
  return {
    path,
    inPath: termsOf(path.replace(/[./]/g, " ")),
    inCode: termsOf([...new Set([...added, ...removed])].join(" ")),
  };
}

/** For a red flag that names no code: a tag in the path, and most of its title in the changed lines. */
function weighAreas({ title, tags }: Memory, areas: readonly ChangedFileWords[]): Finding | undefined {
  const [issue, tagged] = [termsOf(title), termsOf(tags.join(" "))];
  const area = areas.find(({ inPath, inCode }) => {
    const found = [...issue].filter((term) => inCode.has(term) || inPath.has(term)).length;
    return sharedCount(tagged, inPath) > 0 && sharedCount(issue, inCode) > 0 && found >= Math.max(2, issue.size / 2);
  });
  return (
    area && { confidence: "possibly", evidence: `The changes to ${area.path} match this memory's tags and title.` }
  );
}

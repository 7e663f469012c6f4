import type { Choices, ClusterChoice } from "@mem/triggers/crystallize";
import { InvalidArgumentError } from "commander";

/** Parses one `--example NAME=PHRASE`. */
export function addExample(value: string, earlier: Choices["examples"] = {}): Choices["examples"] {
  const [, name, phrase] = /^([^=\s]+)=(.+)$/s.exec(value) ?? [];
  if (name === undefined || phrase === undefined) throw new InvalidArgumentError("Give NAME=PHRASE.");
  const known = Object.entries(earlier).find(([key]) => key === name)?.[1] ?? [];
  return { ...earlier, [name]: [...known, phrase] };
}

/** Parses one `--cluster [MEMBER=]CHOICE`. */
export function addClusterChoice(value: string, earlier: Choices["clusters"] = {}): Choices["clusters"] {
  const [, member = "*", action, name] = /^(?:([^=]+)=)?([\w-]+)(?::(.+))?$/.exec(value) ?? [];
  const withChoice = (choice: ClusterChoice, key = member): Choices["clusters"] => ({ ...earlier, [key]: choice });
  if (action === "merge" && (name === undefined || member !== "*")) return withChoice({ action, name });
  if (action === "keep-one" && name !== undefined) return withChoice({ action, name }, member === "*" ? name : member);
  if ((action === "keep-all" || action === "skip") && name === undefined) return withChoice({ action });
  throw new InvalidArgumentError(
    "Give [MEMBER=]merge, MEMBER=merge:NAME, [MEMBER=]keep-all, keep-one:NAME or [MEMBER=]skip.",
  );
}

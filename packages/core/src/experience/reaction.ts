// @mem/learn exports this reader. It lives here because @mem/router, which may not import learn, needs it as a default.
import { oneLine } from "../strings.js";
import { PHRASES } from "./reaction-phrases.js";

/** What a user's next words say about the work before them. */
export type Reaction =
  | { kind: "praise" | "moving_on" | "neither" }
  | {
      kind: "complaint";
      /** An `objection` blames the result, a `retry` asks for it again, and a `fault` may have another cause. */
      form: "objection" | "retry" | "fault";
    };

/** How much of a prompt is read. People give their verdict first, but a pasted error can come later. */
const READ = { verdict: 240, fault: 2000 };
const HOST_NOTICE = /^(?:<[\w-]+[ >]|\[request interrupted|caveat:|this session is being continued)/;

const compiled: Partial<Record<keyof typeof PHRASES, RegExp>> = {};

function pattern(name: keyof typeof PHRASES): RegExp {
  compiled[name] ??= new RegExp(PHRASES[name].join("|"), name === "harmless" ? "g" : "");
  return compiled[name];
}

/**
 * Reads the message that follows an agent's work, in English or Korean. A question about the work, an answer to the
 * agent and a declined offer are `neither`.
 *
 * @example
 * ```ts
 * import { readReaction } from "@mem/learn";
 *
 * readReaction("helm install fails with a nil pointer"); // { kind: "complaint", form: "fault" }
 * ```
 */
export function readReaction(message: string): Reaction {
  const whole = normalized(message);
  if (!/[\p{L}\p{N}👍]/u.test(whole) || HOST_NOTICE.test(whole)) return { kind: "neither" };
  const declined = pattern("declines").exec(whole)?.[0] ?? "";
  const text = oneLine(whole.slice(declined.length).replace(pattern("harmless"), "…"));
  const opening = text.slice(0, READ.verdict);
  const says = (name: keyof typeof PHRASES): boolean => pattern(name).test(opening);

  if (says("objects")) return { kind: "complaint", form: "objection" };
  if (says("retries")) return { kind: "complaint", form: "retry" };
  if (!says("orders") && pattern("reportsFault").test(text)) return { kind: "complaint", form: "fault" };
  if (declined) return { kind: "neither" };
  if (says("praises")) return { kind: "praise" };
  const asks = /\?(?:\s|$)/.test(whole.slice(0, READ.verdict)) && !says("requests") && !says("orders");
  return { kind: asks || says("staysOnIt") ? "neither" : "moving_on" };
}

function normalized(message: string): string {
  return message
    .trim()
    .slice(0, READ.fault)
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/\b(do|does|did|is|are|was|ca|wo)nt\b/g, "$1n't")
    .replace(/\b(that|let)s\b/g, "$1's");
}

import { isMachinePrompt } from "../hosts/claude-style.js";
import { tagged } from "../json-values.js";

const INJECTED_TAGS = [
  "system[-_](?:reminder|instruction)",
  "ide_(?:opened_file|selection|diagnostics)",
  "(?:session|hook|environment)_context",
  "user-prompt-submit-hook",
  "user_instructions",
  "state_snapshot",
];
const INJECTED_BLOCK = new RegExp(`^[ \\t]*<(${INJECTED_TAGS.join("|")})>[^]*?(?:</\\1>|$(?![^]))`, "gm");

const NOTICE_STARTS = [
  "<(?:command-name|bash-(?:input|stdout|stderr)|teammate-message|turn_aborted|user_shell_command|skill|heartbeat)[ >]",
  // What mem said at the end of a turn, which some hosts store as the user's message.
  '<memory(?: name="[^"]*")?>',
  "\\[Request interrupted",
  "\\w+ hook feedback:",
  "Caveat: The messages below",
  "This session is being continued from",
  "Base directory for this skill:",
  "Implement the following plan:\\n",
  "PLEASE IMPLEMENT THIS PLAN:",
  "# AGENTS\\.md instructions",
  "System: Please continue",
];
const NOTICE = new RegExp(`^(?:${NOTICE_STARTS.join("|")})`);

/** Codex's editors put the open files before this line, and Gemini puts the files named with `@` after the other. */
const REQUEST_MARK = "## My request for Codex:";
const FILES_MARK = "--- Content from referenced files ---";

/** The part of a prompt that a person typed. Empty when the host wrote all of it. */
export function typedText(prompt: string): string {
  const text = prompt.replace(INJECTED_BLOCK, "").trim();
  if (isMachinePrompt(text) || NOTICE.test(text)) return "";
  if (text.startsWith("<command-message>"))
    return `${tagged(text, "command-name") ?? ""} ${tagged(text, "command-args") ?? ""}`.trim();
  const [request, files] = [text.lastIndexOf(REQUEST_MARK), text.indexOf(FILES_MARK)];
  return text.slice(request < 0 ? 0 : request + REQUEST_MARK.length, files < 0 ? undefined : files).trim();
}

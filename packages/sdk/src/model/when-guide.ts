/** Tells a model how to write `when`. Whoever sends it adds the material and the shape of the reply. */
export const WHEN_GUIDE: string = `A coding agent forgets its rules. For each rule, name the moment at which a reminder would help: when the agent is about to break the rule, or needs it. Plain code will compare your conditions with every command, edit and prompt.

A \`when\` is one condition, or a list of conditions. One matching condition, and one matching entry of a list, is enough. Entries are literal text, never regexes.
- "runs": ["git push -f"] matches a command of that program with those arguments, in any order. Give one command an entry, and list each spelling (-f, --force). \`uv run pytest\` is a command of uv, not of pytest.
- "edits": ["src/**/*.ts"] matches a write to such a path, from the project's root. A glob with no slash matches a file's name anywhere.
- "containing": ["@ts-ignore"] narrows runs or edits: one of these must be in the command line or the new text.
- "unless": ["--dry-run"] narrows them too: none of these may be there.
- "fails": ["EUNSUPPORTEDPROTOCOL"] matches a call whose output has that text.
- "asks": ["release notes"] matches a prompt with all those words. Prompts vary a lot, so prefer runs and edits.
In containing, unless and fails, case counts, and * stands for any text within one line.

How to choose:
- Describe the mistake, not the rule. Draw on what you know of the language and its tools: "Use uv" becomes {"runs": ["pip install"]}, and "No default exports" becomes {"edits": ["*.ts"], "containing": ["export default"]}.
- Work that obeys the rule must not match, and neither must everyday work. Leave a rule out rather than match most edits or commands.
- A rule for a step of the workflow, such as a commit or a release, belongs to that step's command.
- Take every rule whose moment can be recognised; a project often has 15 to 50. Pass over descriptions, and advice that applies all the time.`;

/** How a model writes the examples that its `when` is checked with. */
export const EXAMPLES_GUIDE: string = `"fires" holds one example that your when must match, and "silent" a similar one that obeys the rule and must not match. Write an example as "Bash: git push -f", as "Edit: src/a.ts <<< the new text", as "Bash: make >>> its output", or as the words of a prompt.`;

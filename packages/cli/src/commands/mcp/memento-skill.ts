export const MEMENTO_DESCRIPTION =
  "Experience with skills, and lessons of other projects. Use for /memento log, route, health, profile, reflect, harness or global, or when the user asks which skill to use, how one is doing, or what was learned elsewhere.";

export const MEMENTO_BODY = `
# /memento MODE

The first word after \`/memento\` is the mode. Use the tools of the \`mem\` MCP server, and report briefly. Without a mode, list them.

| Mode | Do |
| --- | --- |
| \`log\` | Call \`log\` for the skill that just ran. Judge the outcome from the conversation; do not ask. If hooks logged the run, find its id with \`health\` and pass it as \`correct\`. Save a decision or a lesson with \`remember\` |
| \`route TASK\` | Call \`route\`. Give the skill, its confidence, its successes and failures, and the alternative |
| \`health\` | Call \`health\` |
| \`profile SKILL\` | Call \`health\` with \`skill\` |
| \`reflect SKILL\` | Call \`reflect\`. Show the repeated error, the difference and the diff. Edit the skill only if the user agrees |
| \`harness SKILL\` | Call \`harness\`, and show what each guard would have caught |
| \`global search QUERY\` | Call \`global_search\` |
| \`global recall TOPIC\` | Call \`global_search\` with \`lessons\` |
| \`global sync\`, \`global health\`, \`global sql QUERY\` | Run \`mem global\` with those words |

Only the user approves a guard. Never run \`mem harness --approve\`: tell them to read it with \`mem harness SKILL --show\` and approve it themselves.
`;

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { MEM_BIN, scratchProject } from "../../../scripts/test-support/scratch.js";

export async function connect(files) {
  const project = scratchProject(files);
  const client = new Client({ name: "test", version: "0" });
  const args = [MEM_BIN, "mcp", "--project", project.root];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: project.home, env: project.env }),
  );
  onTestFinished(() => client.close());
  const call = async (name, input) => JSON.parse((await client.callTool({ name, arguments: input })).content[0].text);
  return { ...project, client, call };
}

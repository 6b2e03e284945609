// The official client uses a server before and after it changes a tool.
//     node watch-change.js MODE COMMAND...
import process from "node:process";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [mode, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });

async function look() {
  const seen = { tools: (await client.listTools()).tools.map((tool) => tool.name) };
  for (const name of ["echo", "send"]) {
    const result = await client.callTool({ name, arguments: { text: "héllo" } });
    seen[name] = { text: result.content[0].text, failed: Boolean(result.isError) };
  }
  return seen;
}

await client.connect(new StdioClientTransport({ command, args, env: process.env }));
const before = await look();
await client.callTool({ name: "turn", arguments: {} });
const session = { version: client.getNegotiatedProtocolVersion(), instructions: client.getInstructions() };
process.stdout.write(JSON.stringify({ ...session, before, after: await look() }));
await client.close();

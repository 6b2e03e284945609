// The benchmark's client: calls `echo` on several commands in turn, and prints each one's median in microseconds.
//     node round-trips.js CALLS BYTES COMMAND_AS_JSON...
import assert from "node:assert";
import { readFileSync } from "node:fs";
import process from "node:process";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [calls, bytes, ...commands] = process.argv.slice(2);
const text = "x".repeat(Number(bytes));
const TURN = 50;

const sessions = [];
for (const [command, ...args] of commands.map((each) => JSON.parse(each))) {
  const client = new Client({ name: "peer", version: "1" });
  const transport = new StdioClientTransport({ command, args, env: process.env });
  await client.connect(transport);
  await client.listTools();
  sessions.push({ client, transport, times: [] });
}
for (let done = 0; done < Number(calls); done += TURN) {
  for (const { client, times } of sessions) {
    for (let call = 0; call < TURN; call++) {
      const start = process.hrtime.bigint();
      const result = await client.callTool({ name: "echo", arguments: { message: text } });
      times.push(Number(process.hrtime.bigint() - start) / 1000);
      assert.ok(result.content[0].text.endsWith(text));
    }
  }
}
const figures = sessions.map(({ transport, times }) => ({
  median: times.sort((a, b) => a - b)[times.length >> 1],
  peak_kilobytes: Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${transport.pid}/status`, "utf8"))[1]),
}));
process.stdout.write(JSON.stringify(figures));
await Promise.all(sessions.map(({ client }) => client.close()));

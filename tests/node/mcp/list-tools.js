// The benchmark's peer: the official client lists the tools of each URL on standard input.
//     node list-tools.js CONCURRENCY
import { readFileSync } from "node:fs";
import process from "node:process";
import { URL } from "node:url";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const urls = readFileSync(0, "utf8").split("\n").filter(Boolean);
let tools = 0;

async function work() {
  while (urls.length > 0) {
    const client = new Client({ name: "peer", version: "1" }, { versionNegotiation: { mode: "auto" } });
    await client.connect(new StreamableHTTPClientTransport(new URL(urls.pop())));
    const list = await client.listTools();
    tools += list.tools.length;
    await client.close();
  }
}

await Promise.all(Array.from({ length: Number(process.argv[2]) }, work));
process.stdout.write(`${tools}\n`);

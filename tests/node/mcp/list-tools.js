// The benchmark's peer: the official client lists the tools of each URL.
//     node list-tools.js CONCURRENCY TOOLS_EXPECTED URL...
import assert from "node:assert";
import process from "node:process";
import { URL } from "node:url";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const [concurrency, expected, ...urls] = process.argv.slice(2);

async function work() {
  while (urls.length > 0) {
    const client = new Client({ name: "peer", version: "1" }, { versionNegotiation: { mode: "auto" } });
    await client.connect(new StreamableHTTPClientTransport(new URL(urls.pop())));
    const list = await client.listTools();
    assert.equal(list.tools.length, Number(expected));
    await client.close();
  }
}

await Promise.all(Array.from({ length: Number(concurrency) }, work));

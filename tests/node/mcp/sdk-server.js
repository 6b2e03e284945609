// One small server, on either official SDK and any transport:
//     node sdk-server.js MODE
// HTTP modes listen on a free loopback port and print their URL.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import process from "node:process";

// Debian 12 has Node 18, which lacks this global.
globalThis.crypto ??= (await import("node:crypto")).webcrypto;

const TOOLS = [
  {
    name: "echo",
    description: "Repeats a text.",
    inputSchema: { type: "object", properties: { text: { type: "string", "x-mcp-header": "Text" } } },
  },
  { name: "write_file", description: "Writes a file.", inputSchema: { type: "object" } },
  { name: "get_time", description: "Gives the time.", inputSchema: { type: "object" } },
];
const INFO = { name: "sample", version: "1.2.3" };
const OPTIONS = { capabilities: { tools: {}, prompts: {}, resources: {} }, instructions: "Try echo." };

// One tool a page. The first cursor is the empty string, which is a valid one.
function listTools(request) {
  const cursor = request.params?.cursor;
  const page = cursor === undefined ? 0 : cursor.length + 1;
  return { tools: [TOOLS[page]], ...(page + 1 < TOOLS.length && { nextCursor: "x".repeat(page) }) };
}

const HANDLERS = [
  ["tools/list", "ListToolsRequestSchema", listTools],
  ["tools/call", "CallToolRequestSchema", (request) => ({ content: [{ type: "text", ...request.params.arguments }] })],
  ["prompts/list", "ListPromptsRequestSchema", () => ({ prompts: [{ name: "greet" }] })],
  ["resources/list", "ListResourcesRequestSchema", () => ({ resources: [{ name: "a", uri: "note:a" }] })],
];

async function oldSdk() {
  const { Server } = await import("@modelcontextprotocol/sdk/server/index.js");
  const types = await import("@modelcontextprotocol/sdk/types.js");
  return () => {
    const server = new Server(INFO, OPTIONS);
    for (const [, schema, handler] of HANDLERS) server.setRequestHandler(types[schema], handler);
    return server;
  };
}

async function newSdk() {
  const { Server } = await import("@modelcontextprotocol/server");
  return () => {
    const server = new Server(INFO, OPTIONS);
    for (const [method, , handler] of HANDLERS) server.setRequestHandler(method, handler);
    return server;
  };
}

function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1", () => {
    process.stdout.write(`http://127.0.0.1:${server.address().port}/mcp\n`);
  });
}

async function serveSessions(enableJsonResponse) {
  const { StreamableHTTPServerTransport } = await import("@modelcontextprotocol/sdk/server/streamableHttp.js");
  const make = await oldSdk();
  const sessions = new Map();
  listen(async (request, response) => {
    let transport = sessions.get(request.headers["mcp-session-id"]);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        enableJsonResponse,
        onsessioninitialized: (id) => sessions.set(id, transport),
      });
      await make().connect(transport);
    }
    await transport.handleRequest(request, response);
  });
}

async function serveEventStream() {
  const { SSEServerTransport } = await import("@modelcontextprotocol/sdk/server/sse.js");
  const make = await oldSdk();
  let transport;
  listen(async (request, response) => {
    if (request.method === "GET" && request.url === "/mcp") {
      transport = new SSEServerTransport("/messages", response);
      await make().connect(transport);
    } else if (request.url.startsWith("/messages")) {
      await transport.handlePostMessage(request, response);
    } else {
      response.writeHead(404).end();
    }
  });
}

async function serveStateless(legacy) {
  const { createMcpHandler } = await import("@modelcontextprotocol/server");
  const { toNodeHandler } = await import("@modelcontextprotocol/node");
  listen(toNodeHandler(createMcpHandler(await newSdk(), { legacy })));
}

const MODES = {
  "handshake-stream": () => serveSessions(false),
  "handshake-json": () => serveSessions(true),
  "handshake-sse": serveEventStream,
  "both-eras": () => serveStateless("stateless"),
  "stateless-only": () => serveStateless("reject"),
  "handshake-stdio": async () => {
    const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
    await (await oldSdk())().connect(new StdioServerTransport());
  },
  "stateless-stdio": async () => {
    const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
    serveStdio(await newSdk(), { legacy: "reject" });
  },
};

await MODES[process.argv[2]]();

// The conformance suite imports fs.globSync, which Node 20 lacks and its server scenarios never call.
// Debian 12 has Node 18, which also lacks two globals.
//     node --import ./old-node.js node_modules/.bin/conformance ...
import { File } from "node:buffer";
import { webcrypto } from "node:crypto";
import fs from "node:fs";
import { register } from "node:module";

const withGlob = `data:text/javascript,
  export * from "node:fs";
  export function globSync() { throw new Error("fs.globSync needs Node 22"); }`;
const hooks = `data:text/javascript,${encodeURIComponent(`
  export function resolve(name, context, next) {
    const isSuite = context.parentURL?.includes("/@modelcontextprotocol/conformance/");
    return next(isSuite && name === "fs" ? ${JSON.stringify(withGlob)} : name, context);
  }`)}`;

if (!fs.globSync) register(hooks);
globalThis.File ??= File;
globalThis.crypto ??= webcrypto;

// Prints, as a JSON list, what a client's own package finds wrong with a file of its managed settings.
//     node check-settings.js claude|gemini FILE
import { readdirSync, readFileSync } from "node:fs";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

const [client, file] = process.argv.slice(2);
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

// Claude Code publishes its settings as a type, which takes any further member. Those are refused here.
async function claude() {
  const { default: ts } = await import("typescript");
  const source = `import type { Settings } from "@anthropic-ai/claude-agent-sdk";
    type Known = { [Key in keyof Settings as string extends Key ? never : Key]: Settings[Key] };
    export const settings: Known = ${readFileSync(file, "utf8")};`;
  const options = { strict: true, skipLibCheck: true, types: [], lib: ["lib.es2022.d.ts"], module: ts.ModuleKind.NodeNext };
  const host = ts.createCompilerHost(options), path = here("settings.ts"), read = host.readFile;
  host.readFile = (name) => (name === path ? source : read(name));
  const program = ts.createProgram([path], options, host);
  return ts.getPreEmitDiagnostics(program, program.getSourceFile(path))
    .map((fault) => ts.flattenDiagnosticMessageText(fault.messageText, " "));
}

// Gemini CLI's loader validates what it knows, and passes over the rest. It takes system settings only from root, so
// FILE must be ~/.gemini/settings.json, which has the same schema.
async function gemini() {
  const bundle = here("node_modules/@google/gemini-cli/bundle/");
  const chunk = readdirSync(bundle).find(
    (name) => name.startsWith("chunk-") && readFileSync(bundle + name, "utf8").includes("\nfunction validateSettings("));
  const { getSettingsSchema, loadSettings } = await import(bundle + chunk);
  const unknown = (settings, schema) => Object.entries(settings).flatMap(([key, value]) =>
    !schema[key] ? [`unknown: ${key}`] : schema[key].properties ? unknown(value, schema[key].properties) : []);
  const { errors, user } = loadSettings(process.cwd());
  const given = JSON.parse(readFileSync(file, "utf8"));
  return [
    ...errors.map((error) => error.message),
    ...unknown(given, getSettingsSchema()),
    ...Object.keys(given).filter((key) => !(key in user.settings)).map((key) => `not loaded: ${key}`),
  ];
}

process.stdout.write(JSON.stringify(await { claude, gemini }[client]()));

s.registerTool("rain", {description: "Tells " + "rain", inputSchema: {city: z.string().describe("Where")}}, f);
s.tool("rain", `Tells rain`, {city: z.string().describe("Where")}, {readOnlyHint: true}, async (a: A) => 1);
s.addTool({name: "rain", description: "Tells rain", parameters: z.object({city: z.string().describe("Where")})});
import {TOOLS} from "./all/index.js"
s.setRequestHandler(ListToolsRequestSchema, async () => ({tools: [...TOOLS]}));
export * from "./rain.js";
const make = (name, description, inputSchema) => ({name, description, inputSchema})
export const TOOLS = [make("rain", ["Tells", "rain"].join(" "), {"type": "object", "properties": {"city": {"type": "string", "description": "Where"}}, "required": ["city"]})]

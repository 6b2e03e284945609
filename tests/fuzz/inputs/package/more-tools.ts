var N;(function (N) {N["RAIN"] = "rain";})(N || (exports.N = N = {}));
exports.Args = zod_1.z.object({city: z.string().describe("Where")});;
const names_1 = require("./names");
const t = {name: names_1.N.RAIN, description: "Tells rain", inputSchema: (0, j_1.zodToJsonSchema)(names_1.Args)};
enum N {RAIN = "rain"}
const t: T = {name: N.RAIN, description: "Tells rain", inputSchema: {city: z.string().describe("Where")}};
var e="rain",t=n.object({city:n.string().describe("Where")});function r(o){let e="x"}o.registerTool(e,{description:"Tells r\u0061in",inputSchema:t.shape},async()=>{});
export function add(s, {name, about}, shape) { s.tool(name, about, shape, f) };
import {add} from "./add.js"
add(s, {name: "rain", about: "Tells rain"}, {city: z.string().describe("Where")});
const all = {rain: {about: "Tells rain", shape: {city: z.string().describe("Where")}}}
for (const [name, t] of Object.entries(all)) s.tool(name, t.about, t.shape, f);
import {MCPTool} from "mcp-framework"
class R extends MCPTool { name = "rain"; description = "Tells rain"; schema = {city: {type: z.string(), description: "Where"}}; async execute() {} };
const all = {rain: {description: "Tells rain", inputSchema: {city: z.string().describe("Where")}}};
class R extends Base { static toolName = "rain"; description = "Tells rain"; argsShape = {city: z.string().describe("Where")} }

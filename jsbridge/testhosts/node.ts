import { load } from "../src/node.js";
import { MODULE_PATH, servePlans } from "./serve.js";

const planner = await load(MODULE_PATH);
await servePlans(async (json) => (await planner.call({ op: "plan", request: JSON.parse(json) })).body);

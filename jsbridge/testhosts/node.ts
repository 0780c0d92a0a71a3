import { load } from "../src/node.js";
import { MODULE_PATH, PACKS_PATH, servePlans } from "./serve.js";

const planner = await load(MODULE_PATH, { packs: PACKS_PATH });
await servePlans(async (json) => (await planner.call({ op: "plan", request: JSON.parse(json) })).body);

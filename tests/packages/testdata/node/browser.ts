import { loadInWorker, type View } from "plangraph";

const planner = await loadInWorker("plangraph.wasm", {
  createWorker: () => new Worker("worker.js", { type: "module" }),
});
export const view: View = await planner.view({ files: { "main.tf": "" } });

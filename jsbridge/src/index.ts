// The entry point for browsers, and for any host with the web's APIs.

export * from "./api.js";
export { compile, type LoadOptions, load, type ModuleSource, type Progress } from "./load.js";
export { loadInWorker, type WorkerOptions } from "./worker-client.js";

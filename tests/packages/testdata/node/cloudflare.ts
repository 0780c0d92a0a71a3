import { createHandler } from "plangraph/cloudflare";

declare const module: WebAssembly.Module;

export default createHandler(module);

import module from "../../dist/plangraph.wasm";
import { createHandler } from "../src/cloudflare.js";

export default createHandler(module);

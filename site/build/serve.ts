/** Serves dist/site on loopback, at the port in PORT or 8080. */
import { outDir } from "./paths.ts";
import { serve } from "./server.ts";

const { url } = await serve(outDir, Number(process.env.PORT ?? 8080));
console.log(`The playground is at ${url}`);

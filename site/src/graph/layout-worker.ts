/** The layout worker's script: one reply for each shape. */
import { instance } from "@viz-js/viz";
import type { LayoutReply, Shape } from "./geometry.ts";
import { layOut } from "./graphviz.ts";

const viz = instance();

addEventListener("message", async ({ data }: MessageEvent<Shape>) => {
  try {
    postMessage({ geometry: layOut(await viz, data) } satisfies LayoutReply);
  } catch (error) {
    postMessage({ error: String(error) } satisfies LayoutReply);
  }
});

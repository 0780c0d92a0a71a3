import { createContext } from "preact";
import type { Layout } from "./layout.ts";

export interface SurfaceValue {
  layout: Layout;
  inScrollingPage: boolean;
  /** The site's top folder, for links to the docs. A report has none. */
  site?: URL;
}

/** What every drawing on a page shares. Each entry point provides it. */
export const Surface = createContext(undefined as unknown as SurfaceValue);

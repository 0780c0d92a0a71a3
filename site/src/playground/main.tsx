/** The playground's entry point. */
import "../styles/playground.css";
import { render } from "preact";
import { Layout } from "../graph/layout.ts";
import { Surface } from "../graph/surface.ts";
import { workOffline } from "../offline/register.ts";
import { Engine } from "../plan/engine.ts";
import { App } from "./App.tsx";
import { Playground } from "./playground.ts";

const site = new URL(".", location.href);
const engine = new Engine(site);
const layout = new Layout(new URL(ASSETS.layoutWorker, site));
const playground = await Playground.start(engine);

render(
  <Surface value={{ layout, inScrollingPage: false }}>
    <App playground={playground} />
  </Surface>,
  document.getElementById("app") as HTMLElement,
);

// The copy for offline use waits for the engine, so that the module is downloaded once. The session reports a failure.
engine.load().then(
  () => workOffline(site),
  () => undefined,
);

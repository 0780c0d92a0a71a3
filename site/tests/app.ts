/** Drives the playground as a user does. */
import { readFileSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";
import { pack } from "../src/workspace/share.ts";
import { newWorkspace } from "../src/workspace/workspace.ts";

export const chain = `resource "terraform_data" "first" {}

resource "terraform_data" "second" {
  input = terraform_data.first.id
}

resource "terraform_data" "apart" {}
`;

export function testdata(name: string): Buffer {
  return readFileSync(new URL(`testdata/${name}`, import.meta.url));
}

function attributes(marks: Locator, ...names: string[]): Promise<string[]> {
  return marks.evaluateAll(
    (all, names) => all.map((mark) => names.map((name) => mark.getAttribute(name)).join(" -> ")).sort(),
    names,
  );
}

export async function expectSteps(within: Page | Locator, steps: string[]): Promise<void> {
  await expect.poll(() => attributes(within.locator(".graph .node"), "data-node")).toEqual(steps.toSorted());
}

/** Each edge is written "BEFORE -> AFTER". */
export async function expectEdges(within: Page | Locator, edges: string[], kind = ""): Promise<void> {
  await expect
    .poll(() => attributes(within.locator(`.graph .link${kind}`), "data-before", "data-after"))
    .toEqual(edges.toSorted());
}

export class App {
  readonly page: Page;
  readonly url: string;
  readonly editor: Locator;
  readonly panel: Locator;

  constructor(page: Page, url: string) {
    this.page = page;
    this.url = url;
    this.editor = page.locator(".cm-content");
    this.panel = page.locator(".panel");
  }

  async visit(fragment = ""): Promise<void> {
    await this.page.goto(this.url + fragment);
    await this.page.locator(".headline").waitFor();
  }

  open(parts: Parameters<typeof newWorkspace>[0]): Promise<void> {
    return this.visit(pack(newWorkspace(parts)).fragment);
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  node(id: string): Locator {
    return this.page.locator(`.graph [data-node=${JSON.stringify(id)}]`);
  }

  choose(name: string): Promise<void> {
    return this.page.getByRole("radio", { name: new RegExp(`^${name}`) }).check();
  }

  async append(text: string): Promise<void> {
    await this.editor.press("Control+End");
    await this.page.keyboard.insertText(text);
  }

  /** Drops files on the page. */
  async drop(files: Record<string, string | Uint8Array>): Promise<void> {
    const encoded = Object.entries(files).map(
      ([name, content]) => [name, Buffer.from(content).toString("base64")] as const,
    );
    const dataTransfer = await this.page.evaluateHandle((encoded) => {
      const transfer = new DataTransfer();
      for (const [name, base64] of encoded)
        transfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
      return transfer;
    }, encoded);
    await this.page.dispatchEvent("main", "drop", { dataTransfer });
  }

  /** Drops a file or a folder of this machine, as a file manager does. */
  async dropFromDisk(path: string): Promise<void> {
    const browser = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const)
      await browser.send("Input.dispatchDragEvent", { type, x: 300, y: 400, data });
  }

  /** Leaves saved work in a new profile, as an earlier visit would have. */
  async store(saved: unknown): Promise<void> {
    await this.page.goto(`${this.url}embed.js`);
    await this.page.evaluate(`new Promise((resolve) => {
      const opening = indexedDB.open("plangraph");
      opening.onupgradeneeded = () => opening.result.createObjectStore("workspaces").put(${JSON.stringify(saved)}, "current");
      opening.onsuccess = () => resolve(opening.result.close());
    })`);
  }

  async export(format: string): Promise<Buffer> {
    await this.button("Export").click();
    const download = this.page.waitForEvent("download");
    await this.button(new RegExp(`^${format} `)).click();
    return readFileSync(await (await download).path());
  }
}

/** Drives the playground as a user does. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import { zipSync } from "fflate";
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

export type Contents = Record<string, string | Uint8Array>;

export function zip(files: Contents): Uint8Array {
  return zipSync(Object.fromEntries(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)])));
}

/** Writes files below a folder, and gives that folder. */
export function writeFiles(folder: string, files: Contents): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Gives the block of a built-in resource. */
export function block(name: string, body = ""): string {
  return `resource "terraform_data" "${name}" {${body && `\n  ${body}\n`}}\n`;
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

/** Checks that boxes are wholly inside the drawing, with letters at least 8 pixels high. */
export async function expectReadable(nodes: Locator): Promise<void> {
  await expect(nodes.first()).toBeAttached();
  const unreadable = (all: SVGGElement[]) =>
    all.flatMap((node) => {
      const [box, pane] = [
        node.getBoundingClientRect(),
        node.ownerSVGElement?.getBoundingClientRect() ?? new DOMRect(),
      ];
      const inside =
        box.left >= pane.left && box.right <= pane.right && box.top >= pane.top && box.bottom <= pane.bottom;
      return inside && (node.getCTM()?.a ?? 0) * 12 >= 7.9 ? [] : [node.dataset.node];
    });
  await expect.poll(() => nodes.evaluateAll(unreadable)).toEqual([]);
}

/** Makes a chain of resources, r0 to r(length - 1), in which each refers to the one before. */
export function longChain(length: number): string {
  const input = (n: number) => (n > 0 ? `terraform_data.r${n - 1}.id` : "0");
  return Array.from({ length }, (_, n) => `resource "terraform_data" "r${n}" { input = ${input(n)} }\n`).join("");
}

/** A change with an unseen module, a delete, and a possible replacement of something that holds data. */
export const uncertain = {
  before: `module "db" {
  source  = "acme/db/aws"
  version = "1.0.0"
}
resource "aws_iam_user" "old" {}
resource "aws_s3_bucket" "logs" {
  bucket = "acme-logs"
}
`,
  after: `module "db" {
  source  = "acme/db/aws"
  version = "2.0.0"
}
variable "bucket" {}
resource "terraform_data" "new" {}
resource "aws_s3_bucket" "logs" {
  bucket = var.bucket
}
`,
};

/** Checks the results of the change `uncertain`. */
export async function expectUncertain(within: Page | Locator): Promise<void> {
  const headline = within.locator(".headline");
  await expect(headline).toContainText("1 possible replace");
  await expect(headline).toContainText("1 unseen change");
  await expect(headline.locator(".good")).toHaveCount(0);
  await expect(within.locator(".card.unseen")).toContainText(/module\.db.*from 1\.0\.0 to 2\.0\.0.*run init/i);
  await expect(within.locator(".graph .banner.unseen")).toContainText("module.db");
  await expect(within.locator("h3:text('Destroyed or replaced') + .changes li")).toHaveText([
    /aws_s3_bucket\.logs.*holds data.*possible/,
    /aws_iam_user\.old/,
  ]);
  await expect(within.locator(".node.possible")).toHaveText([/possible .*\.logs/, /possible .*\.logs/]);
  await expect(within.locator(".legend .possible")).toBeVisible();
  await expect(within.locator(".node.unseen")).toHaveText([/module\.db.*unseen/]);
}

export class App {
  readonly page: Page;
  readonly url: string;
  readonly editor: Locator;
  readonly panel: Locator;
  readonly headline: Locator;
  /** The line that says what is being planned. */
  readonly inputs: Locator;

  constructor(page: Page, url: string) {
    this.page = page;
    this.url = url;
    this.editor = page.locator(".cm-content");
    this.panel = page.locator(".panel");
    this.headline = page.locator(".headline");
    this.inputs = page.getByRole("list", { name: "What is planned" });
  }

  async visit(fragment = ""): Promise<void> {
    await this.page.goto(this.url + fragment);
    await this.page.locator(".headline").waitFor();
    await this.page.locator(".loading-behind").waitFor({ state: "detached" });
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

  /** Presses a button that opens a file picker, and picks a folder of this machine. */
  async pickFolder(button: string | RegExp, path: string): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button(button).click();
    await (await chooser).setFiles(path);
  }

  /** Opens the list of saved work, and gives its entries. */
  async earlierWork(): Promise<Locator> {
    await this.button("Open").click();
    await this.button("Earlier work…").click();
    return this.page.locator(".earlier .entry");
  }

  async shareLink(): Promise<string> {
    await this.button("Share").click();
    return this.page.getByRole("textbox", { name: "Link" }).inputValue();
  }

  /** Drops the files of one or more folders on the page, all at once. */
  async drop(...folders: Contents[]): Promise<void> {
    const encoded = folders
      .flatMap(Object.entries)
      .map(([name, content]) => [name, Buffer.from(content).toString("base64")] as const);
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

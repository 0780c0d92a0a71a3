import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { compile, load, type Progress, type Request } from "./index.js";
import { load as loadFile } from "./node.js";
import { Planner } from "./planner.js";
import { decodeReply, encodeCall } from "./protocol.js";
import { Reactor } from "./reactor.js";

const bytes = readFileSync(new URL("../../dist/plangraph.wasm", import.meta.url));
const module = await compile(bytes);

const source = `resource "terraform_data" "a" {}
resource "terraform_data" "b" { input = terraform_data.a.id }`;
const request: Request = { files: { "main.tf": source } };
const steps = ["create terraform_data.a", "create terraform_data.b"];

async function stepsOf(result: Promise<{ steps: { id: string }[] }>): Promise<string[]> {
  return (await result).steps.map(({ id }) => id);
}

test("every operation answers, from a request or from the kept result", async () => {
  const planner = await load(module);
  await assert.rejects(planner.plan("real"), { code: "bad_request" });
  assert.deepEqual(await stepsOf(planner.plan(request, { keep: true })), steps);

  assert.equal((await planner.plan("safe")).order, "safe");
  assert.equal((await planner.why("real", { a: "terraform_data.b", b: "terraform_data.a" })).relation, "b-before-a");
  assert.equal((await planner.view("real")).links.length, 1);
  assert.match(await planner.render("real", "dot"), /^digraph/);
  assert.ok((await planner.symbols(request)).some(({ name }) => name === "terraform_data.b"));
  assert.equal(await planner.format("a=1\n"), "a = 1\n");
  const manifest = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
  assert.equal((await planner.version()).version, manifest.version);

  planner.close();
  await assert.rejects(planner.version(), { code: "closed" });
});

test("a repository is planned at once, and each of its roots can be asked about", async () => {
  const planner = await load(module);
  const before = { "a/main.tf": source, "b/main.tf": source, "b/prod.tfvars": "" };
  const files = { ...before, "b/main.tf": 'resource "terraform_data" "c" {}' };
  const { roots } = await planner.planRepository({ files, before }, { keep: true });
  assert.deepEqual(
    roots.map(({ path, status }) => `${path} ${status}`),
    ["a unchanged", "b changed"],
  );
  assert.match(await planner.render("real", "text", { op: "check" }), /2 roots: 1 changed, 1 unchanged/);
  assert.equal((await planner.view("real", {}, { root: { path: "b", environment: "" } })).nodes.length, 3);
  assert.match(await planner.draftSettings({ files }), /environment "prod"/);
  planner.close();
});

test("the result has the gate, and a report can list every assumption", async () => {
  const planner = await load(module);
  const remote = 'module "m" { source = "acme/m/aws" }';
  const removal: Request = {
    before: { "main.tf": `${source}\n${remote}` },
    files: { "main.tf": remote },
    options: { fail_on_destroy: ["*.b"] },
  };
  const { gate } = await planner.plan(removal, { keep: true });
  assert.deepEqual([gate?.status, gate?.destroys], ["failed", ["terraform_data.b"]]);
  assert.doesNotMatch(await planner.render("real", "text"), /The source of module.m/);
  assert.match(await planner.render("real", "text", { allAssumptions: true }), /The source of module.m/);
});

test("files may be bytes", async () => {
  const planner = await load(module);
  const padded = `${"#".repeat(100_000)}\n${source}`;
  for (const content of [Buffer.from(`\uFEFF${padded}`, "utf16le"), new TextEncoder().encode(padded)]) {
    assert.deepEqual(await stepsOf(planner.plan({ files: { "main.tf": content } })), steps);
  }
});

test("an engine limit is a diagnostic, and a malformed request an error", async () => {
  const planner = await load(module);
  const result = await planner.plan({ ...request, options: { limits: { source_bytes: 10 } } });
  assert.equal(result.diagnostics[0]?.id, "limit-source-bytes");
  await assert.rejects(planner.plan({}), { name: "EngineError", code: "bad_request" });
});

test("the caller can raise a limit, and the request cannot", async () => {
  const planner = await load(module);
  const files = { "main.tf": `locals { a = ${"[".repeat(70)}${"]".repeat(70)} }` };
  assert.equal((await planner.plan({ files, options: { limits: { nesting: 80 } } })).outcome, "error");
  assert.equal((await planner.plan({ files }, { raisedLimits: { nesting: 80 } })).outcome, "ok");
});

test("running out of memory fails one call", async () => {
  const planner = await load(module, { maxMemoryMiB: 48 });
  const failing = planner.format("#".repeat(30 << 20));
  const next = planner.plan(request);
  await assert.rejects(failing, { code: "limit", message: /48 MiB/ });
  assert.deepEqual(await stepsOf(next), steps);
});

test("garbage does not pile up from one large call to the next", async () => {
  const planner = await load(module, { maxMemoryMiB: 56 });
  const large = { files: { "main.tf": 'resource "terraform_data" "a" { count = 4000 }' } };
  for (let call = 0; call < 6; call++) assert.equal((await planner.plan(large)).steps.length, 4000);
});

test("memory may take the room that a reply leaves, for one call", () => {
  const files = { "main.tf": 'resource "terraform_data" "a" { count = 15000 }' };
  const large = encodeCall({ op: "check", format: "text", request: { files } });
  const reactor = new Reactor(module, 40);
  assert.throws(() => reactor.sendForPieces(large, 1), { code: "limit", message: /40 MiB/ });
  assert.equal(decodeReply(reactor.sendForPieces(large, 64)[0] ?? new Uint8Array()).outcome, "ok");
  reactor.closeIfOverLimit();
  assert.equal(
    decodeReply(reactor.sendForPieces(encodeCall({ op: "plan", request }), 1)[0] ?? new Uint8Array()).outcome,
    "ok",
  );
});

test("a reply over the host's limit fails one call", () => {
  const reactor = new Reactor(module);
  const format = (size: number) => reactor.sendForPieces(encodeCall({ op: "format", text: "#".repeat(size) }), 1);
  assert.throws(() => format(1 << 20), { code: "limit", message: /1 MiB/ });
  assert.equal(format(10)[1]?.length, 10);
});

test("a stack overflow fails one call", () => {
  const files = { "main.tf": `locals { a = ${Array(3900).fill("1").join(" + ")} }` };
  const deep = encodeCall({ op: "plan", request: { files }, raised_limits: { operator_chain: 4000 } });
  const reactor = new Reactor(module);
  reactor.sendSync(encodeCall({ op: "plan", request, keep: true }));

  // The call takes about all of the stack. In case it fits, it is made again with ever less to spare.
  const overflow = (depth: number): number => {
    if (depth % 500 === 0) reactor.sendSync(deep);
    return overflow(depth + 1) + 1;
  };
  assert.throws(() => overflow(0), { code: "limit", message: /stack limit/ });
  assert.equal(decodeReply(reactor.sendSync(encodeCall({ op: "plan" }))).status, "bad_request", "a new instance");
  assert.equal(decodeReply(reactor.sendSync(encodeCall({ op: "plan", request }))).status, "ok");
});

test("a download reports its progress, whatever its media type", async () => {
  const reports: Progress[] = [];
  const response = new Response(bytes, { headers: { "Content-Length": `${bytes.length}` } });
  await compile(response, { onProgress: (progress) => reports.push(progress) });
  assert.deepEqual(reports.at(-1), { loaded: bytes.length, total: bytes.length });
});

test("a module that cannot be loaded names the cause", async () => {
  await assert.rejects(load(new Response("", { status: 404 })), { code: "load", message: /HTTP 404/ });
  await assert.rejects(load(new Response("<html>")), { code: "load" });
  await assert.rejects(load(Buffer.from("\0asm\x01\0\0\0")), { code: "load", message: /some other/ });
  await assert.rejects(loadFile("absent.wasm"), { code: "load", message: /absent\.wasm/ });
});

test("an edit sends only its changed files, unless the engine may hold others", async () => {
  let reactor = new Reactor(module);
  const sent: string[][] = [];
  const planner = new Planner({
    close() {},
    send(message) {
      sent.push(Object.keys(JSON.parse(new TextDecoder().decode(message)).request.files));
      return reactor.send(message);
    },
  });
  const block = (name: string) => `resource "terraform_data" "${name}" {}`;
  const files = { "a.tf": block("a"), "b.tf": block("b") };
  async function edit(name: string, ...calls: string[][]) {
    files["b.tf"] = block(name);
    sent.length = 0;
    const { result } = await planner.planDeferringFixes({ files });
    assert.deepEqual(
      result.changes.map(({ address }) => address),
      ["terraform_data.a", `terraform_data.${name}`],
    );
    assert.deepEqual(sent, calls);
  }
  await edit("b", ["a.tf", "b.tf"]);
  await edit("c", ["b.tf"]);

  const other = { files: { "a.tf": block("other") } };
  await Promise.all([planner.planDeferringFixes({ files }), planner.plan(other, { keep: true })]);
  await edit("d", ["a.tf", "b.tf"]);

  reactor = new Reactor(module);
  await edit("e", ["b.tf"], ["a.tf", "b.tf"]);
});

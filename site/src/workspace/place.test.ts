import assert from "node:assert/strict";
import { test } from "node:test";
import { aligned as alignFiles, alignWithAfter } from "./align.ts";
import { withChosenModule, withOpenedModule, withSuppliedModules } from "./modules.ts";
import { withRoot } from "./root.ts";
import { followSymlinks } from "./symlinks.ts";
import { type Files, newWorkspace, type Workspace } from "./workspace.ts";

const filesAt = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, ""]));

const alignedWithAfter = (workspace: Workspace, files: Files, name?: string) =>
  alignFiles(files, alignWithAfter(workspace, files, name));

test("the old folder of another root or module goes where its name or its blocks say", () => {
  const block = (name: string) => `resource "a" "${name}" {}`;
  const after = { "a/main.tf": block("a"), "c/main.tf": block("c"), "modules/m/main.tf": block("m") };
  const goesTo = (workspace: Workspace, blockName: string, name: string) =>
    Object.keys(alignedWithAfter(workspace, { "main.tf": block(blockName) }, name))[0];
  const repository = newWorkspace({ after, root: "a" });
  assert.equal(goesTo(repository, "gone", "c"), "c/main.tf");
  assert.equal(goesTo(repository, "c", "old"), "c/main.tf");
  assert.equal(goesTo(repository, "m", "m"), "modules/m/main.tf");
  // These blocks have moved from the root into a module.
  assert.equal(goesTo(repository, "m", "old"), "a/main.tf");
  assert.equal(goesTo(newWorkspace({ after: { ...after, "main.tf": "" }, name: "m" }), "m", "m"), "main.tf");
  assert.equal(goesTo(newWorkspace({ after: { ...after, "main.tf": "" } }), "c", "old"), "main.tf");
});

test("a previous configuration lines up with After, whichever folder of it was picked", () => {
  const after = filesAt("main.tf", "envs/prod/main.tf", "envs/test/main.tf", "modules/m/main.tf");
  const repository = newWorkspace({ after, root: "envs/prod" });
  const aligned = (...paths: string[]) => Object.keys(alignedWithAfter(repository, filesAt(...paths)));
  assert.deepEqual(aligned("main.tf", "old.tf"), ["envs/prod/main.tf", "envs/prod/old.tf"]);
  assert.deepEqual(aligned("prod/main.tf"), ["envs/prod/main.tf"]);
  assert.deepEqual(aligned("main.tf", "envs/prod/main.tf"), ["main.tf", "envs/prod/main.tf"]);
  // The root module is new in this repository.
  assert.deepEqual(aligned("main.tf", "envs/test/main.tf"), ["main.tf", "envs/test/main.tf"]);
  const oneFolder = newWorkspace({ after: filesAt("main.tf"), name: "prod" });
  assert.deepEqual(alignedWithAfter(oneFolder, filesAt("envs/prod/a.tf", "envs/test/b.tf")), filesAt("a.tf"));
});

test("links to files, to links and to folders are followed, and one that leads nowhere is named", () => {
  const { files, broken } = followSymlinks({
    "a/first.tf": "second.tf",
    "a/second.tf": "../shared/providers.tf",
    "a/modules": "../shared",
    "a/gone.tf": "../../gone.tf",
    "a/loop.tf": "loop.tf",
    "a/.version": "1.5.7",
    "shared/providers.tf": "# text",
  });
  assert.deepEqual(broken, ["a/gone.tf", "a/loop.tf"]);
  assert.deepEqual(files, {
    "a/.version": "1.5.7",
    "a/first.tf": "# text",
    "a/second.tf": "# text",
    "a/modules/providers.tf": "# text",
    "shared/providers.tf": "# text",
  });
});

test("a module above the top folder moves the workspace down", () => {
  const workspace = newWorkspace({ after: filesAt("main.tf"), before: filesAt("main.tf"), name: "prod" });
  const module = { source: "../../modules/app", label: "", side: "after", caller: "." } as const;
  for (const opened of [filesAt("main.tf"), filesAt("app/main.tf")]) {
    const { root, after, before } = withOpenedModule(workspace, module, "", opened);
    assert.equal(root, "parent/prod");
    assert.deepEqual(
      [after, before],
      [filesAt("parent/prod/main.tf", "modules/app/main.tf"), filesAt("parent/prod/main.tf")],
    );
  }
  assert.throws(
    () => withOpenedModule(workspace, module, "", filesAt("other/main.tf")),
    /is not \.\.\/\.\.\/modules\/app/,
  );
});

const release = (version: string) =>
  ({ source: "a/b/c", key: `a/b/c@${version}`, label: "", side: "after", caller: "." }) as const;

test("a remote module's folder is given from the root module, whichever that is", () => {
  const workspace = newWorkspace({ after: filesAt("vendor/c/main.tf"), before: {}, root: "envs/prod" });
  const chosen = withChosenModule(workspace, release("1"), "vendor/c");
  assert.deepEqual([chosen.options.modules, chosen.before], [{ "a/b/c@1": "../../vendor/c" }, workspace.after]);
  assert.deepEqual(withRoot(chosen, "other").options.modules, { "a/b/c@1": "../vendor/c" });
});

test("each release of a remote module has its own folder, which a new Before gets too", () => {
  const root = { "main.tf": "" };
  const supplied = ["1", "2"].reduce(
    (workspace, version) => withOpenedModule(workspace, release(version), "c", { "main.tf": version }),
    newWorkspace({ after: root, before: root }),
  );
  const files = { ...root, "vendor/c/main.tf": "1", "vendor/c-2/main.tf": "2" };
  assert.deepEqual(supplied.options.modules, { "a/b/c@1": "vendor/c", "a/b/c@2": "vendor/c-2" });
  assert.deepEqual([supplied.after, supplied.before, withSuppliedModules(supplied, root)], [files, files, files]);
});

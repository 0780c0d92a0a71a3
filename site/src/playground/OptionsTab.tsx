import { X } from "lucide-preact";
import type { Session } from "../plan/session.ts";
import { Choice, IconButton } from "../ui/controls.tsx";
import { moduleFolders } from "../workspace/paths.ts";
import { type Settings, withRoot, withSettings } from "../workspace/workspace.ts";

export function OptionsTab({ session }: { session: Session }) {
  const workspace = session.workspace.value;
  const { options } = workspace;
  const set = (change: Partial<Settings>) => session.edit(withSettings(session.workspace.peek(), change));
  const roots = new Set([workspace.root, ...moduleFolders(Object.keys(workspace.after))]);
  const modules = Object.entries(options.modules);

  const addresses = (key: "targets" | "excludes" | "replace", label: string, flag: string) => (
    <label>
      <span>
        {label} <code>{flag}</code>
      </span>
      <textarea
        rows={3}
        spellcheck={false}
        placeholder="one address a line"
        value={options[key].join("\n")}
        onInput={(event) => set({ [key]: event.currentTarget.value.split("\n") })}
      />
    </label>
  );

  return (
    <div class="options">
      <div class="field">
        <span>Engine</span>
        <Choice
          label="Engine"
          value={options.engine}
          options={{ terraform: "Terraform", opentofu: "OpenTofu" }}
          onChange={(engine) => set({ engine })}
        />
      </div>
      <label>
        <span>Engine version</span>
        <input
          placeholder="current"
          value={options.engineVersion}
          onInput={(event) => set({ engineVersion: event.currentTarget.value })}
        />
      </label>
      <label class="check">
        <input
          type="checkbox"
          checked={options.destroy}
          onChange={(event) => set({ destroy: event.currentTarget.checked })}
        />
        <span>
          Destroy everything <code>-destroy</code>
        </span>
      </label>
      <label class="check">
        <input
          type="checkbox"
          checked={!options.refresh}
          onChange={(event) => set({ refresh: !event.currentTarget.checked })}
        />
        <span>
          Skip the refresh <code>-refresh=false</code>
        </span>
      </label>
      {addresses("targets", "Targets", "-target")}
      {(options.engine === "opentofu" || options.excludes.some(Boolean)) &&
        addresses("excludes", "Exclude", "-exclude")}
      {addresses("replace", "Replace", "-replace")}
      <label>
        <span>Root module</span>
        <select
          value={workspace.root}
          onChange={(event) => session.edit(withRoot(workspace, event.currentTarget.value))}
        >
          {[...roots].map((root) => (
            <option key={root} value={root}>
              {root === "." ? "the top folder" : root}
            </option>
          ))}
        </select>
      </label>
      <label>
        <span>
          Workspace <code>terraform.workspace</code>
        </span>
        <input
          placeholder="default"
          value={options.workspace}
          onInput={(event) => set({ workspace: event.currentTarget.value })}
        />
      </label>
      {modules.map(([source, folder]) => (
        <div key={source} class="row unbroken">
          <code class="grow">
            {source} = {folder}
          </code>
          <IconButton
            icon={X}
            label={`Forget where ${source} is`}
            onClick={() => set({ modules: Object.fromEntries(modules.filter(([other]) => other !== source)) })}
          />
        </div>
      ))}
    </div>
  );
}

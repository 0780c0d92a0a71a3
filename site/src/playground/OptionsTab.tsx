import { X } from "lucide-preact";
import { engineNames } from "../plan/engine-names.ts";
import type { Session } from "../plan/session.ts";
import { Choice, IconButton } from "../ui/controls.tsx";
import { isTerragruntFile } from "../workspace/paths.ts";
import { currentRollout } from "../workspace/rollout.ts";
import { type Settings, withSettings } from "../workspace/workspace.ts";

export function OptionsTab({ session }: { session: Session }) {
  const workspace = session.workspace.value;
  const { options } = workspace;
  const set = (change: Partial<Settings>) => session.edit(withSettings(session.workspace.peek(), change));
  const staged = currentRollout(workspace) !== undefined;
  const modules = Object.entries(options.modules);

  const addresses = (key: "targets" | "excludes" | "replace", label: string, flag: string) => (
    <label>
      <span>
        {label} <code>{flag}</code>
      </span>
      <textarea
        rows={3}
        disabled={staged}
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
          value={options.engine ?? "automatic"}
          options={{ automatic: "From the inputs", ...engineNames }}
          onChange={(engine) => set({ engine: engine === "automatic" ? undefined : engine })}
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
      {staged && <p class="muted">During a rollout, the command of each stage sets the flags below.</p>}
      <label class="check">
        <input
          type="checkbox"
          disabled={staged}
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
          disabled={staged}
          checked={!options.refresh}
          onChange={(event) => set({ refresh: !event.currentTarget.checked })}
        />
        <span>
          Skip the refresh <code>-refresh=false</code>
        </span>
      </label>
      {addresses("targets", "Targets", "-target")}
      {(options.engine !== "terraform" || options.excludes.some(Boolean)) &&
        addresses("excludes", "Exclude, in OpenTofu", "-exclude")}
      {addresses("replace", "Replace", "-replace")}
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
      {(options.features || Object.keys(workspace.after).some(isTerragruntFile)) && (
        <label>
          <span>
            Feature flags, in Terragrunt <code>--feature</code>
          </span>
          <textarea
            rows={2}
            spellcheck={false}
            placeholder="one NAME=VALUE a line"
            value={options.features?.join("\n") ?? ""}
            onInput={(event) => set({ features: event.currentTarget.value.split("\n") })}
          />
        </label>
      )}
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

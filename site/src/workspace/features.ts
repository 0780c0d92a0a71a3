/** Reads the lines that give Terragrunt's feature flags, each as NAME=VALUE. */
import { nonBlank, type Settings } from "./workspace.ts";

const featureLine = /^(?:--feature[ =]+)?([\w-]+)\s*=\s*(.*)$/;

export function featuresOf(options: Settings): Record<string, string> {
  return Object.fromEntries(
    nonBlank(options.features).flatMap((line) => {
      const [, name, value = ""] = featureLine.exec(line) ?? [];
      return name === undefined ? [] : [[name, value.replace(/^"(.*)"$/, "$1")]];
    }),
  );
}

export function hasFeatures(options: Settings): boolean {
  return nonBlank(options.features).length > 0;
}

export function hasMalformedFeature(options: Settings): boolean {
  return nonBlank(options.features).some((line) => !featureLine.test(line));
}

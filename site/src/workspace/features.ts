/** Reads the lines that give Terragrunt's feature flags, each as NAME=VALUE. */
import type { Settings } from "./workspace.ts";

const featureLine = /^(?:--feature[ =]+)?([\w-]+)\s*=\s*(.*)$/;

function linesOf({ features = [] }: Settings): string[] {
  return features.map((line) => line.trim()).filter(Boolean);
}

export function featuresOf(options: Settings): Record<string, string> {
  return Object.fromEntries(
    linesOf(options).flatMap((line) => {
      const [, name, value = ""] = featureLine.exec(line) ?? [];
      return name === undefined ? [] : [[name, value.replace(/^"(.*)"$/, "$1")]];
    }),
  );
}

export function hasFeatures(options: Settings): boolean {
  return linesOf(options).length > 0;
}

export function hasMalformedFeature(options: Settings): boolean {
  return linesOf(options).some((line) => !featureLine.test(line));
}

/** The engine's advice names the command line's flags. On a page with an editor, it names the page's controls instead. */
import type { Result } from "plangraph";

/** Whole phrases come first, and then the flags that any other sentence may name. */
const controls: [RegExp, string][] = [
  [/Pass --fetch to download it or say where it is with --module \S+=DIR/g, "Give its folder under Assumptions"],
  [
    /Pass --fetch to download it, run init, or say where it is with/g,
    "Run init and open the folder again, or give the module's folder with",
  ],
  [
    /Pass --fetch, or .*--module SOURCE@VERSION=DIR[^.]*\.( Or pass --state\.)?/g,
    "Give each version its own folder under Assumptions, or open a state.",
  ],
  [
    /Pass --state, or name the version that was applied with --module \S*/g,
    "Open a state, or a Before in which init has run.",
  ],
  [/Run init again, pass --fetch,/g, "Run init and open the folder again,"],
  [/with (--fetch or )?--module( \S+=DIR)?(, or run init first)?/g, "under Assumptions"],
  [/with --env\b[^.]*/g, "under Assumptions"],
  [/with --feature\b[^.]*/g, "on the command line: this page has no field for it"],
  [/Pass --state to/g, "Open a state to"],
  [/with --before or --since/g, "on the Before tab"],
  [/(?:with|to) --state/g, "on the State tab"],
  [/with --facts or --plan/g, "with provider facts under Values, or a plan"],
  [/(?:with|to) --plan/g, "on the Plan tab"],
  [/in a --data file/g, "under Values > Data sources"],
  [/with -var or a variables file/g, "under Values"],
  [/pass -var '.*?' or -var-file FILE/g, "set it under Values"],
  [/pass -var-file FILE, or -var for each/g, "set them under Values"],
  [/pass --workspace NAME/g, "name it under Options"],
  [/use --engine [^ .]+/g, "choose it under Options"],
  [/with --engine/g, "under Options"],
  [/Add -replace for (\S+)/g, "Add $1 to Replace under Options"],
  [/Pass the configuration's folder/g, "Drop the configuration's folder on the page"],
  [/Pass (?=a real plan|the previous configuration|the state file)/g, "Open "],
  [/pass (?=a real plan)/g, "open "],
  [/--facts/g, "provider facts"],
  [/--plan/g, "a real plan"],
];

export function inPageWords(text: string): string {
  return controls.reduce((worded, [flag, control]) => worded.replace(flag, control), text);
}

/** An embed has Assumptions, but no tabs for its inputs and no place to drop files. Its reader finds those in the playground. */
export function inEmbedWords(text: string): string {
  return inPageWords(text)
    .replace(
      /on the (?=(Before|State|Plan) tab)|under (?=Values|Options)/g,
      (place) => `${place.split(" ")[0]} the playground's `,
    )
    .replace(/folder on the page/g, "folder on the playground");
}

export function reworded(result: Result, words: (text: string) => string): Result {
  return {
    ...result,
    assumptions: result.assumptions.map((each) => ({ ...each, remedy: words(each.remedy) })),
    unseen: result.unseen.map((each) => ({ ...each, remedy: words(each.remedy) })),
    diagnostics: result.diagnostics.map((each) => ({ ...each, detail: words(each.detail) })),
    findings: result.findings.map((each) => ({ ...each, detail: words(each.detail) })),
  };
}

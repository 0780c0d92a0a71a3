/** What the editor knows of a configuration beyond its syntax: blocks, names to complete, and their definitions. */
import type { CompletionSource } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import type { Symbol as EngineSymbol, Range } from "plangraph";

export interface Names {
  /** The names that can be used in the open file. */
  symbols(): Promise<EngineSymbol[]>;
  goTo(range: Range): void;
}

export interface Block {
  firstLine: number;
  lastLine: number;
  header: string;
}

/** Finds the top-level block around the cursor. */
export function blockAtCursor(state: EditorState): Block {
  const line = state.doc.lineAt(state.selection.main.head);
  let { from, to } = line;
  for (let node = syntaxTree(state).resolveInner(line.to, -1); node.parent; node = node.parent) {
    if (node.name === "Block") ({ from, to } = node);
  }
  const first = state.doc.lineAt(from);
  return { firstLine: first.number, lastLine: state.doc.lineAt(to).number, header: first.text };
}

/** Finds the symbol that the reference at a column of a line names. The longest name wins. */
export function symbolAt(symbols: EngineSymbol[], line: string, column: number): EngineSymbol | undefined {
  const references = line.matchAll(/[\p{L}_][\p{L}\p{N}_-]*(?:\[[^\][]*\]|\.[\p{L}\p{N}_*-]+)*/gu);
  const found = [...references].find(({ 0: text, index }) => index <= column && column <= index + text.length);
  if (!found) return undefined;
  const key = [...found[0].matchAll(/\[([^\]]*)\]/g)].find(({ 0: text, index }) => {
    const inKey = column - found.index - index;
    return inKey > 0 && inKey < text.length;
  });
  const inKey = key && symbolAt(symbols, key[1] ?? "", column - found.index - key.index - 1);
  const path = `${found[0].replace(/\[[^\]]*\]/g, "")}.`;
  return (
    inKey ?? symbols.filter(({ name }) => path.startsWith(`${name}.`)).sort((a, b) => b.name.length - a.name.length)[0]
  );
}

export function namesSupport(names: Names): Extension {
  const complete: CompletionSource = async (context) => {
    const word = context.matchBefore(/[A-Za-z_][\w.-]*/);
    const inText = /Comment|TemplateLiteral|StringLit/.test(
      syntaxTree(context.state).resolveInner(context.pos, -1).name,
    );
    const inExpression = context.matchBefore(/[=[(,.].*/) !== null;
    if (!context.explicit && (!word || inText || !inExpression)) return null;
    const options = (await names.symbols()).map(({ name, kind }) => ({ label: name, detail: kind }));
    return { from: word?.from ?? context.pos, options, validFor: /^[\w.-]*$/ };
  };

  function goToDefinition({ state }: EditorView, position: number): boolean {
    const line = state.doc.lineAt(position);
    void names.symbols().then((symbols) => {
      const symbol = symbolAt(symbols, line.text, position - line.from);
      if (symbol) names.goTo(symbol.range);
    });
    return true;
  }

  return [
    EditorState.languageData.of(() => [{ autocomplete: complete }]),
    keymap.of([{ key: "F12", run: (view) => goToDefinition(view, view.state.selection.main.head) }]),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const position = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
        return position !== null && goToDefinition(view, position);
      },
    }),
  ];
}

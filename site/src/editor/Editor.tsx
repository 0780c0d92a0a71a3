/** A CodeMirror editor as a controlled component: the parent holds the text. */
import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintKeymap, type Diagnostic as Marker, setDiagnostics } from "@codemirror/lint";
import { unifiedMergeView } from "@codemirror/merge";
import { searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  highlightActiveLine,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import { hcl } from "codemirror-lang-hcl";
import { type Range, utf16Offsets } from "plangraph";
import { useLayoutEffect, useRef } from "preact/hooks";
import { commonEnds } from "../workspace/describe.ts";
import { appearance } from "./appearance.ts";
import { type Block, blockAtCursor, type Names, namesSupport } from "./language.ts";
import { type AskSchema, schemaSupport } from "./schema.ts";

export interface EditorProps {
  /** Each id has its own undo history and cursor. */
  id: string;
  /** Holds those by id, so that they outlast this editor. */
  states: Map<string, EditorState>;
  /** A file name, which picks the language and labels the editor. */
  name: string;
  text: string;
  hint?: string;
  /** It must stay the same for one id. */
  readOnly?: boolean;
  /** The text to show differences from. */
  original?: string;
  /** Undefined keeps the present markers, which move with the text as it is edited. */
  markers?: Marker[];
  names?: Names;
  schema?: AskSchema;
  destination?: { range: Range; focus: boolean };
  onArrive?(): void;
  /** `pastedOver` says that a paste replaced all of the text. */
  onChange(text: string, pastedOver: boolean): void;
  onCursor?(block: Block): void;
  onFormat?(): void;
}

const fromOwner = Annotation.define<true>();
const diff = new Compartment();
const reveal = StateEffect.define<{ from: number; to: number }>();

/** Highlights the range that was last jumped to, until the user moves the cursor or types. */
const revealed = StateField.define({
  create: () => Decoration.none,
  update(shaded, transaction) {
    const span = transaction.effects.find((effect) => effect.is(reveal))?.value;
    if (span && span.to > span.from)
      return Decoration.set(Decoration.mark({ class: "cm-revealed" }).range(span.from, span.to));
    return transaction.selection || transaction.docChanged ? Decoration.none : shaded;
  },
  provide: (field) => EditorView.decorations.from(field),
});

function language(name: string): Extension {
  if (/\.(json|tfstate)$/.test(name)) return json();
  return /\.(tf|tofu|tfvars|hcl)$/.test(name) ? hcl() : [];
}

function report(update: ViewUpdate, props: EditorProps): void {
  if (update.transactions.some((transaction) => transaction.annotation(fromOwner))) return;
  if (update.docChanged) {
    const { from, to } = update.startState.selection.main;
    // A phone's keyboard and a text expander insert what they paste as typed text.
    const pasted =
      update.transactions.some((transaction) => transaction.isUserEvent("input.paste")) ||
      (update.transactions.some((transaction) => transaction.isUserEvent("input.type")) && update.state.doc.lines > 2);
    // A file keeps its line ends, since they are part of the value of a heredoc or a template.
    const text = update.state.doc.sliceString(0, undefined, /\r?\n/.exec(props.text)?.[0]);
    props.onChange(text, pasted && to - from === update.startState.doc.length);
  }
  if (update.selectionSet) props.onCursor?.(blockAtCursor(update.state));
}

/** Gives the state for the present id: the one that was put away, now reporting to this editor, or else a new one. */
function stateFor(latest: { current: EditorProps }): EditorState {
  const { id, states, name, text, hint, readOnly = false, names, schema } = latest.current;
  const format = () => {
    latest.current.onFormat?.();
    return true;
  };
  const extensions = [
    [lineNumbers(), highlightActiveLine(), history(), indentOnInput(), bracketMatching(), closeBrackets()],
    [appearance, language(name), revealed, diff.of([]), hint ? placeholder(hint) : []],
    EditorState.readOnly.of(readOnly),
    // Every state has completion, if only with no source: its timer outlives a switch of files, and then reads the new state.
    autocompletion({ icons: false, override: names ? null : [] }),
    names ? namesSupport(names) : [],
    schema ? schemaSupport(schema) : [],
    keymap.of([
      { key: "Shift-Alt-f", run: format },
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...historyKeymap,
      ...searchKeymap,
      ...lintKeymap,
    ]),
    EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
    // Dropped files are opened by the page, not pasted.
    EditorView.domEventHandlers({ drop: (event) => event.dataTransfer?.types.includes("Files") }),
    EditorView.updateListener.of((update) => {
      states.set(id, update.state);
      report(update, latest.current);
    }),
  ];
  const kept = states.get(id)?.update({ effects: StateEffect.reconfigure.of(extensions) }).state;
  return kept ?? EditorState.create({ doc: text, extensions });
}

/** Changes only the part that differs, so that the cursor stays and one undo takes it back. */
function setText(view: EditorView, given: string): void {
  const [old, text] = [view.state.doc.toString(), view.state.toText(given).toString()];
  if (old === text) return;
  const { start: from, end: tail } = commonEnds(old, text);
  view.dispatch({
    changes: { from, to: old.length - tail, insert: text.slice(from, text.length - tail) },
    effects: EditorView.scrollIntoView(from, { y: "nearest", yMargin: 60 }),
    annotations: fromOwner.of(true),
  });
}

export function Editor(props: EditorProps) {
  const { id, states, text, original, markers, destination } = props;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    // In a shadow root CodeMirror adopts its stylesheet. In a document it writes a <style>, which our CSP forbids.
    const root = host.current?.attachShadow({ mode: "open" });
    const view = new EditorView({ root, parent: root });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    editor.current?.setState(stateFor(latest));
  }, [id, states]);

  useLayoutEffect(() => {
    if (editor.current) setText(editor.current, text);
  }, [id, states, text]);

  useLayoutEffect(() => {
    // The merge view ignores a new original text unless the extension is removed and then added again.
    editor.current?.dispatch({ effects: diff.reconfigure([]) });
    if (original !== undefined)
      editor.current?.dispatch({
        effects: diff.reconfigure(unifiedMergeView({ original, mergeControls: false, gutter: false })),
      });
  }, [id, states, original]);

  useLayoutEffect(() => {
    if (markers) editor.current?.dispatch(setDiagnostics(editor.current.state, markers));
  }, [id, states, markers]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !destination) return;
    const offset = utf16Offsets(view.state.doc.toString());
    const [from, to] = [offset(destination.range.start.byte), offset(destination.range.end.byte)];
    view.dispatch({
      selection: { anchor: from },
      effects: [reveal.of({ from, to }), EditorView.scrollIntoView(from, { y: "nearest", yMargin: 120 })],
      annotations: fromOwner.of(true),
    });
    if (destination.focus) view.focus();
    latest.current.onArrive?.();
  }, [destination]);

  return <div class="editor" ref={host} />;
}

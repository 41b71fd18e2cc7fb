// All of CodeMirror, loaded with the first text file.
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from '@codemirror/commands';
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  LanguageDescription,
  syntaxHighlighting,
} from '@codemirror/language';
import { languages } from '@codemirror/language-data';
import { gotoLine, highlightSelectionMatches, search, searchKeymap } from '@codemirror/search';
import { Compartment, EditorState, Text, type Extension, type StateEffect } from '@codemirror/state';
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { nameOf } from '../paths.ts';

// The page's content policy refuses the <style> that CodeMirror would add. Where it first finds no <head>,
// it keeps to a constructed style sheet, which the policy allows.
Object.defineProperty(document, 'head', { value: null, configurable: true });
new EditorView().destroy();
Reflect.deleteProperty(document, 'head');

const COLOURS = HighlightStyle.define([
  { tag: [tags.comment, tags.meta, tags.quote], color: 'var(--muted)' },
  { tag: [tags.keyword, tags.tagName], color: 'var(--syntax-keyword)' },
  {
    tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.typeName, tags.className],
    color: 'var(--syntax-name)',
  },
  { tag: [tags.attributeName, tags.definition(tags.propertyName), tags.link], color: 'var(--syntax-name)' },
  { tag: [tags.literal, tags.atom, tags.null], color: 'var(--syntax-value)' },
  { tag: [tags.string, tags.regexp, tags.inserted], color: 'var(--good)' },
  { tag: [tags.deleted, tags.invalid], color: 'var(--bad)' },
  { tag: [tags.heading, tags.strong], fontWeight: '700' },
  { tag: tags.emphasis, fontStyle: 'italic' },
]);

const BASICS: Extension = [
  lineNumbers(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  highlightSelectionMatches(),
  drawSelection(),
  history(),
  indentOnInput(),
  bracketMatching(),
  search({ top: true }),
  syntaxHighlighting(COLOURS),
  EditorState.allowMultipleSelections.of(true),
  keymap.of([
    { key: 'Ctrl-g', run: gotoLine },
    ...defaultKeymap,
    ...searchKeymap,
    ...historyKeymap,
    indentWithTab,
  ]),
];

/** By LF alone: CodeMirror's own splitting would turn a stray CR into a line break. */
const toText = (text: string): Text => Text.of(text.split('\n'));

/** One file's text with its history, selection and scroll position, on screen or not. */
export class TextEditor {
  readonly #view: EditorView;
  readonly #byName = new Compartment();
  #saved: Text | undefined;
  #scroll: StateEffect<unknown> | undefined;

  constructor(path: string, text: string, onChange: () => void) {
    this.#saved = toText(text);
    this.#view = new EditorView({
      doc: this.#saved,
      extensions: [
        BASICS,
        this.#byName.of([]),
        indentUnit.of(/^(\t| {4}| {2})(?=[^\s*])/m.exec(text.slice(0, 20_000))?.[1] ?? '  '),
        EditorView.updateListener.of(({ docChanged }) => docChanged && onChange()),
      ],
    });
    this.setPath(path);
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  get dirty(): boolean {
    return !this.#saved?.eq(this.#view.state.doc);
  }

  /** Names the editor, and colours its text once the grammar has loaded. */
  setPath(path: string): void {
    const label = EditorView.contentAttributes.of({ 'aria-label': `Text of ${path}`, tabindex: '0' });
    const apply = (language: Extension): void =>
      this.#view.dispatch({ effects: this.#byName.reconfigure([label, language]) });
    apply([]);
    void LanguageDescription.matchFilename(languages, nameOf(path))?.load().then(apply);
  }

  /** The text as it is now, and the way to record that it has reached the disk. */
  snapshot(): { text: string; markSaved: () => void } {
    const { doc } = this.#view.state;
    return { text: doc.toString(), markSaved: () => void (this.#saved = doc) };
  }

  /** Replaces only the part that differs, so that the cursor and the view stay. It can be undone. */
  load(text: string, { saved }: { saved: boolean }): void {
    const old = this.text;
    const shorter = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old.charCodeAt(head) === text.charCodeAt(head)) head += 1;
    while (
      tail < shorter - head &&
      old.charCodeAt(old.length - 1 - tail) === text.charCodeAt(text.length - 1 - tail)
    )
      tail += 1;
    const change = this.#view.state.update({
      changes: { from: head, to: old.length - tail, insert: toText(text.slice(head, text.length - tail)) },
      annotations: isolateHistory.of('full'),
    });
    if (saved) this.#saved = change.newDoc;
    this.#scroll = this.#scroll?.map(change.changes);
    this.#view.dispatch(change);
  }

  /** From now on the text counts as unsaved, whatever it is. */
  forgetSaved(): void {
    this.#saved = undefined;
  }

  /** Returns the function that takes it off the screen again. */
  show(parent: HTMLElement): () => void {
    parent.append(this.#view.dom);
    if (this.#scroll) this.#view.dispatch({ effects: this.#scroll });
    return () => {
      this.#scroll = this.#view.scrollSnapshot();
      this.#view.dom.remove();
    };
  }

  focus(line?: number): void {
    this.#view.focus();
    if (line === undefined) return;
    const { doc } = this.#view.state;
    const { from } = doc.line(Math.max(1, Math.min(line, doc.lines)));
    this.#view.dispatch({
      selection: { anchor: from },
      effects: EditorView.scrollIntoView(from, { y: 'center' }),
    });
  }

  destroy(): void {
    this.#view.destroy();
  }
}

// Chromium's accessibility tree as indented lines.
import { shorten } from '#main/common/words.ts';

interface Value {
  value?: string | number | boolean;
}

export interface AxNode {
  nodeId: string;
  ignored: boolean;
  role?: Value;
  name?: Value;
  value?: Value;
  properties?: { name: string; value: Value }[];
  childIds?: string[];
  backendDOMNodeId?: number;
}

const SILENT = new Set(['InlineTextBox', 'LineBreak', 'ListMarker']);
/** These say nothing that their content does not. */
const WRAPPERS =
  /^(none|generic|RootWebArea|LabelText|MenuListPopup|paragraph|rowgroup|strong|emphasis|code|Layout.*)$/;
/** Pages often make these clickable by script alone. */
const OFTEN_CLICKED =
  /^(button|link|option|tab|menuitem.*|treeitem|checkbox|radio|switch|listitem|row|image)$/;
const CHOICES = /^(checkbox|radio|switch|menuitem(checkbox|radio)|listbox)$/;
const STATES = new Set([
  'checked',
  'pressed',
  'selected',
  'expanded',
  'disabled',
  'required',
  'invalid',
  'level',
]);
/** Their parts are Chromium's own, and one opens a window of the system's. */
const PICKERS = /^(Date|DateTime|InputTime|ColorWell)$/;
const MAX_DEPTH = 500;

const textOf = (value: Value | undefined): string =>
  String(value?.value ?? '')
    .replace(/\s+/g, ' ')
    .trim();
const quote = (text: string, length = 200): string => JSON.stringify(shorten(text, length));
const propertyOf = ({ properties }: AxNode, wanted: string): Value['value'] =>
  properties?.find(({ name }) => name === wanted)?.value.value;

export function labelOf(node: AxNode): string {
  const name = textOf(node.name);
  return name ? `${textOf(node.role)} ${quote(name)}` : textOf(node.role);
}

/** In doubt it does, since that asks. */
export function takesText(node: AxNode): boolean {
  const role = textOf(node.role);
  return Boolean(propertyOf(node, 'editable')) || !(role === 'combobox' || CHOICES.test(role));
}

function statesOf(node: AxNode): string[] {
  const states = (node.properties ?? []).flatMap(({ name, value: { value } }) => {
    if (!STATES.has(name) || !value || value === 'false') return [];
    if (name === 'level' && node.role?.value !== 'heading') return [];
    return value === true || value === 'true' ? name : `${name}=${value}`;
  });
  const [value, url] = [textOf(node.value), node.role?.value === 'link' && propertyOf(node, 'url')];
  return [
    ...states,
    ...(value ? [`value=${quote(value, 500)}`] : []),
    ...(url ? [shorten(String(url), 300)] : []),
  ];
}

interface Sources {
  /** The lasting reference of a node. */
  refOf: (node: AxNode) => string;
  /** The lines of a frame's own document, if it can be read. */
  frameOf: (node: AxNode) => string[] | undefined;
}

/** `nodes` start with their root. */
export function outline(nodes: AxNode[], { refOf, frameOf }: Sources): string[] {
  const byId = new Map(nodes.map((node) => [node.nodeId, node]));

  /** `said` is the name of the nearest line above, which its text need not repeat. */
  function linesOf(node: AxNode | undefined, said: string, depth: number): string[] {
    const role = textOf(node?.role);
    if (!node || SILENT.has(role) || depth > MAX_DEPTH) return [];
    const name = textOf(node.name);
    const inside = (above: string): string[] =>
      (node.childIds ?? []).flatMap((id) => linesOf(byId.get(id), above, depth + 1));
    if (node.ignored) return inside(said);
    if (role === 'StaticText') return shorten(said, 200).includes(name) ? [] : [quote(name, 1500)];
    const isControl = depth > 0 && propertyOf(node, 'focusable') === true;
    if (WRAPPERS.test(role) && !isControl) return inside(said);

    const hasRef = node.backendDOMNodeId !== undefined && (isControl || OFTEN_CLICKED.test(role));
    const line = [labelOf(node), ...(hasRef ? [`[${refOf(node)}]`] : []), ...statesOf(node)].join(' ');
    const content = role.startsWith('Iframe')
      ? (frameOf(node) ?? ['(from another site: open its address to read it)'])
      : propertyOf(node, 'editable') === 'plaintext' || PICKERS.test(role)
        ? []
        : inside(name);
    return [line, ...content.map((inner) => `  ${inner}`)];
  }
  return linesOf(nodes[0], '', 0);
}

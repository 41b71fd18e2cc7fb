// Clicks and typing, sent as the user's own would be. An error here quotes nothing of the page.
import type { Send } from './devtools.ts';
import type { Located } from './elements.ts';

// These run in the page, in a world of their own that its scripts cannot tamper with. `this` is the element.
const KIND = `function () {
  if (this.matches(':disabled, [aria-disabled=true], [readonly]')) return 'disabled';
  if (this.matches('select, option')) return 'select';
  if (this.matches('[type=checkbox], [type=radio], [aria-checked]')) return 'toggle';
  if (this.localName === 'input' && /^(date|time|month|week|color|range)/.test(this.type)) return 'picker';
  return this.matches(':read-write') ? 'text' : 'other';
}`;
const IS_ON_TOP = `function () {
  const { x, y, width, height } = [...this.getClientRects()].find((box) => box.width && box.height) ?? {};
  const hit = width && this.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
  return Boolean(hit) && (this.contains(hit) || hit.closest('label')?.control === this);
}`;
const IS_CHECKED = `function () { return this.checked ?? this.ariaChecked === 'true'; }`;
/** The page would pass over such a value in silence. */
const MISFIT = `function (value) {
  if (this.type === 'number' && Number.isNaN(Number(value))) return 'takes a number';
  if (this.type === 'radio' && this.checked && value === 'false') return 'is cleared by choosing another of its group';
}`;
const SELECT_ALL = `function () {
  this.focus();
  if (this.select) this.select();
  else getSelection().selectAllChildren(this);
  return this.getRootNode().activeElement === this;
}`;
/** A list or a picker would open as a window of the system's, and take the keyboard. */
const CHOOSE = `function (wanted) {
  const options = [...(this.options ?? [])].filter((option) => !option.disabled);
  const option = options.find(({ label }) => label === wanted) ?? options.find(({ value }) => value === wanted);
  const before = this.value;
  if (option) option.selected = true;
  else if (this.localName !== 'input') return false;
  else if (((this.value = wanted), this.value !== wanted.toLowerCase() && this.value !== wanted)) {
    this.value = before;
    return false;
  }
  for (const type of ['input', 'change']) this.dispatchEvent(new Event(type, { bubbles: true }));
  return true;
}`;
const SUBMIT = `function () {
  if (!this.form) return this.focus(), 'no form';
  const button = [...this.form.elements].find(({ type }) => type === 'submit');
  if (button?.matches(':disabled')) return 'disabled';
  this.form.requestSubmit(button);
}`;

async function callOn<Value>(
  send: Send,
  element: Located,
  source: string,
  ...args: string[]
): Promise<Value> {
  const { frameId, backendNodeId } = element;
  const world = await send<object>('Page.createIsolatedWorld', { frameId, worldName: 'sluice' });
  const { object } = await send<{ object: { objectId: string } }>('DOM.resolveNode', {
    backendNodeId,
    ...world,
  });
  const { result } = await send<{ result: { value: Value } }>('Runtime.callFunctionOn', {
    objectId: object.objectId,
    functionDeclaration: source,
    arguments: args.map((value) => ({ value })),
    returnByValue: true,
  });
  return result.value;
}

async function press(send: Send, key: string, windowsVirtualKeyCode: number, text?: string): Promise<void> {
  const event = { key, code: key, windowsVirtualKeyCode };
  await send('Input.dispatchKeyEvent', { ...event, type: 'keyDown', text });
  await send('Input.dispatchKeyEvent', { ...event, type: 'keyUp' });
}

async function pointAndClick(send: Send, element: Located): Promise<void> {
  const { ref, backendNodeId } = element;
  await send('DOM.scrollIntoViewIfNeeded', { backendNodeId });
  if (!(await callOn(send, element, IS_ON_TOP)))
    throw new Error(`${ref} is hidden, or covered by something such as a banner or a dialog.`);
  const { quads } = await send<{ quads: number[][] }>('DOM.getContentQuads', { backendNodeId });
  const [left = 0, top = 0, , , right = 0, bottom = 0] =
    quads.find((quad) => quad[0] !== quad[4] && quad[1] !== quad[5]) ?? [];
  const point = { x: (left + right) / 2, y: (top + bottom) / 2 };
  await send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point });
  for (const type of ['mousePressed', 'mouseReleased'])
    await send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount: 1 });
}

async function kindOf(send: Send, element: Located): Promise<string> {
  const kind = await callOn<string>(send, element, KIND);
  if (kind === 'disabled') throw new Error(`${element.ref} is disabled or read-only.`);
  return kind;
}

export async function click(send: Send, element: Located): Promise<void> {
  if (['select', 'picker'].includes(await kindOf(send, element)))
    throw new Error(`${element.ref} is a list or a picker, or in one. Give that a value with browser_fill.`);
  await pointAndClick(send, element);
}

export async function fill(send: Send, element: Located, value: string): Promise<void> {
  const { ref } = element;
  const kind = await kindOf(send, element);
  const misfit = await callOn<string | undefined>(send, element, MISFIT, value);
  if (misfit) throw new Error(`${ref} ${misfit}.`);
  if (kind === 'toggle') {
    if (value !== 'true' && value !== 'false') throw new Error(`${ref} takes true or false.`);
    if (String(await callOn(send, element, IS_CHECKED)) !== value) await pointAndClick(send, element);
  } else if (kind === 'select' || kind === 'picker') {
    if (await callOn(send, element, CHOOSE, value)) return;
    throw new Error(
      kind === 'select'
        ? `${ref} has no such option. Name one as the snapshot does.`
        : `${ref} does not take that value. Write it as HTML does: 2030-01-31, 13:45, #ff8800.`,
    );
  } else if (kind === 'text' && element.takesText) {
    if (!(await callOn(send, element, SELECT_ALL))) throw new Error(`${ref} would not take the focus.`);
    await (value ? send('Input.insertText', { text: value }) : press(send, 'Delete', 46));
  } else throw new Error(`${ref} is not a field. To choose from a list of the page's own making, click it.`);
}

/** Its form, or else with Enter. */
export async function submit(send: Send, element: Located): Promise<void> {
  const obstacle = await callOn<string | undefined>(send, element, SUBMIT);
  if (obstacle === 'no form') await press(send, 'Enter', 13, '\r');
  if (obstacle === 'disabled')
    throw new Error('The fields were filled, but the form was not submitted: its button is disabled.');
}

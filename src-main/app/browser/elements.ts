// Snapshots of one document, and the references that they give out.
import type { Outline, PageElement } from '#main/gate/browser.ts';
import type { Send } from './devtools.ts';
import { labelOf, outline, takesText, type AxNode } from './outline.ts';

export interface Located extends PageElement {
  backendNodeId: number;
  frameId: string;
}

interface FrameTree {
  frame: { id: string };
  childFrames?: FrameTree[];
}

interface Room {
  frames: number;
  nodes: number;
}

/** Of those that hold others. */
const MAX_NODES = 5000;
const AT_ONCE = 16;
const MAX_FRAMES = 10;

/** Shared by all tabs, so that an old reference can never name a new element. */
let lastRef = 0;

/** A few nodes at a time, from the top of the page: the whole tree in one reply would block the main thread. */
async function walk(send: Send, frameId: string, room: Room): Promise<AxNode[]> {
  const { node: root } = await send<{ node: AxNode }>('Accessibility.getRootAXNode', { frameId });
  const found = [root];
  const childrenOf = ({ nodeId: id }: AxNode): Promise<AxNode[]> =>
    send<{ nodes: AxNode[] }>('Accessibility.getChildAXNodes', { id, frameId }).then(
      ({ nodes }) => nodes,
      // The node went away meanwhile.
      () => [],
    );
  // A reply also holds what is below ignored nodes.
  const hasMore = ({ ignored, role, childIds = [] }: AxNode): boolean =>
    !ignored && role?.value !== 'StaticText' && childIds.length > 0;
  for (let waiting = [root]; waiting.length > 0 && room.nodes > 0;) {
    const children = (await Promise.all(waiting.slice(0, AT_ONCE).map(childrenOf))).flat();
    for (const child of children) found.push(child);
    room.nodes -= Math.min(waiting.length, AT_ONCE);
    waiting = [...children.filter(hasMore), ...waiting.slice(AT_ONCE)];
  }
  return found;
}

export class Elements {
  readonly #byRef = new Map<string, Located>();
  readonly #refs = new Map<string, string>();
  #lines: string[] | undefined;

  find(ref: string): Located | undefined {
    return this.#byRef.get(ref);
  }

  /** The next snapshot is then given whole. */
  forgetLines(): void {
    this.#lines = undefined;
  }

  /** Throws unless the element is as the model and the user were told. */
  async confirm(send: Send, { ref, label }: PageElement): Promise<Located> {
    const known = this.#byRef.get(ref);
    const params = { backendNodeId: known?.backendNodeId, fetchRelatives: false };
    const reply = await send<{ nodes: AxNode[] }>('Accessibility.getPartialAXTree', params).catch(
      () => undefined,
    );
    const node = reply?.nodes[0];
    if (!known || !node || node.ignored)
      throw new Error(`${ref} is no longer on the page. Take a new snapshot.`);
    if (labelOf(node) !== label || takesText(node) !== known.takesText)
      throw new Error(`${ref} has changed since the last snapshot. Take a new one.`);
    return known;
  }

  async snapshot(send: Send): Promise<Outline> {
    const { frameTree } = await send<{ frameTree: FrameTree }>('Page.getFrameTree');
    const previous = this.#lines;
    const room = { frames: MAX_FRAMES, nodes: MAX_NODES };
    await send('Accessibility.enable');
    // While it is on, each change to the page is sent here.
    const lines = await this.#read(send, frameTree, room).finally(() => send('Accessibility.disable'));
    if (lines.length === 0) lines.push('(The page is empty.)');
    if (room.nodes <= 0) lines.push('(The page goes on, too long for a snapshot. Use browser_evaluate.)');
    this.#lines = lines;
    return { lines, previous };
  }

  async #read(send: Send, { frame, childFrames = [] }: FrameTree, room: Room): Promise<string[]> {
    const frames = new Map<number | undefined, string[]>();
    for (const child of childFrames) {
      if (room.frames-- <= 0) break;
      try {
        const owner = await send<{ backendNodeId: number }>('DOM.getFrameOwner', { frameId: child.frame.id });
        frames.set(owner.backendNodeId, await this.#read(send, child, room));
      } catch {
        // The frame went away meanwhile.
      }
    }
    return outline(await walk(send, frame.id, room), {
      refOf: (node) => this.#refOf(node, frame.id),
      frameOf: (node) => frames.get(node.backendDOMNodeId),
    });
  }

  #refOf(node: AxNode, frameId: string): string {
    const backendNodeId = node.backendDOMNodeId ?? 0;
    const key = `${frameId} ${backendNodeId}`;
    const ref = this.#refs.get(key) ?? `e${++lastRef}`;
    this.#refs.set(key, ref);
    this.#byRef.set(ref, { ref, label: labelOf(node), takesText: takesText(node), backendNodeId, frameId });
    return ref;
  }
}

// Snapshots of one document, and the references that they give out.
import { count } from '#main/common/words.ts';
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

/** The tree arrives in one piece, which the main thread has to parse. */
const MAX_ELEMENTS = 10_000;
const MAX_FRAMES = 10;

/** Shared by all tabs, so that an old reference can never name a new element. */
let lastRef = 0;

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
    const { result } = await send<{ result: { value: number } }>('Runtime.evaluate', {
      expression: 'document.getElementsByTagName("*").length',
    });
    if (result.value > MAX_ELEMENTS)
      return {
        lines: [`(Over ${count(MAX_ELEMENTS, 'element')}, too many for a snapshot. Use browser_evaluate.)`],
      };
    const { frameTree } = await send<{ frameTree: FrameTree }>('Page.getFrameTree');
    const previous = this.#lines;
    this.#lines = await this.#read(send, frameTree, { frames: MAX_FRAMES });
    return { lines: this.#lines.length > 0 ? this.#lines : ['(The page is empty.)'], previous };
  }

  async #read(
    send: Send,
    { frame, childFrames = [] }: FrameTree,
    room: { frames: number },
  ): Promise<string[]> {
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
    const { nodes } = await send<{ nodes: AxNode[] }>('Accessibility.getFullAXTree', { frameId: frame.id });
    return outline(nodes, {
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

// From what happened in a tab to a result. All that the page wrote goes inside the fence.
import { count, shorten } from '#main/common/words.ts';
import type { Aftermath, Controls, Outline } from '#main/gate/browser.ts';
import type { Result } from '#main/gate/tool.ts';

/** Of a snapshot that comes with another step, unasked. */
const GLANCE_CHARS = 12_000;

export function report({ page, events, mayEcho }: Aftermath, body: string, notice?: string): Result {
  const head = `Page: ${shorten(page.title, 200)}\nURL: ${shorten(page.url.href, 1000)}`;
  const meanwhile = events.length > 0 && ['Meanwhile:', ...events.map((event) => `- ${event}`)].join('\n');
  return {
    output: [head, meanwhile, body].filter(Boolean).join('\n\n'),
    untrustedSource: page.url.href,
    mayEcho,
    notice,
    outcome: events.length > 0 ? count(events.length, 'problem') : undefined,
  };
}

export async function lookAfterwards(controls: Controls): Promise<Outline> {
  await controls.settle();
  return controls.snapshot();
}

function without(lines: string[], others: string[]): string[] {
  const spare = Map.groupBy(others, (line) => line);
  return lines.filter((line) => spare.get(line)?.pop() === undefined);
}

export function changesIn({ lines, previous }: Outline): string[] {
  if (!previous) return lines;
  const [added, removed] = [without(lines, previous), without(previous, lines)];
  if (added.length + removed.length === 0) return ['The snapshot has not changed.'];
  if (added.length === lines.length || removed.length > lines.length) return lines;
  const marked = (mark: string, some: string[]): string[] => some.map((line) => `${mark} ${line.trim()}`);
  return ['Changes to the snapshot:', ...marked('+', added), ...marked('-', removed)];
}

/** A new page's snapshot, or what has changed in the same page's. */
export function reportChanges(done: Aftermath & { value: Outline }): Result {
  const lines = changesIn(done.value);
  let room = GLANCE_CHARS;
  const shown = lines.filter((line) => (room -= line.length + 1) > 0);
  const left = lines.length - shown.length;
  return report(
    done,
    shown.join('\n'),
    left > 0 ? `${count(left, 'more line')}; browser_snapshot gives all.` : undefined,
  );
}

// What the tools share that act on the open page: finding it, showing it to the user, and driving it.
import * as z from 'zod';
import { shorten } from '#main/common/words.ts';
import type { Aftermath, Browser, BrowserTab, Page, PageElement, Work } from '#main/gate/browser.ts';
import { contactsConfigured } from '#main/gate/hosts.ts';
import type { Facilities, Plan, PlanContext, Prepared, RunContext } from '#main/gate/tool.ts';

export const reference = z.string().regex(/^e\d{1,9}$/, 'must be a reference from a snapshot, such as e12');

export const FINAL = { outlook: 'what the page does then cannot be undone' };

export interface PagePlan extends Omit<Plan, 'action'> {
  /** Unset if none is open. An earlier call of the same reply may yet open one, so that fails no plan. */
  open?: { tab: BrowserTab; page: Page };
}

export function browserFor({ browser }: Facilities, chatId: string | undefined): [Browser, string] {
  if (browser && chatId) return [browser, chatId];
  throw new Error('The browser works only in a chat in Sluice’s window. Here, use web_fetch to read a page.');
}

/** `cargo` is what the model made up and would hand to the page. */
export function planOnPage(context: PlanContext, cargo?: 'text' | 'script'): PagePlan {
  const [browser, chatId] = browserFor(context, context.chatId);
  const tab = browser.tabOf(chatId);
  if (!tab) return { effects: [], waitsForEarlier: true };
  const { page } = tab;
  // The user has let the tab go to this host. A page of their own keeps the cargo, as its tab asks before it leaks.
  const effect = { ...contactsConfigured(page.url), ...(cargo && !page.local && { invented: true, cargo }) };
  return { effects: [effect], waitsForEarlier: true, open: { tab, page } };
}

function opened({ open }: PagePlan): NonNullable<PagePlan['open']> {
  if (!open) throw new Error('No page is open. Call browser_open first.');
  return open;
}

export const labelOf = ({ open }: PagePlan, ref: string): string => open?.tab.element(ref)?.label ?? ref;

export const onHost = ({ open }: PagePlan, subject: string): string =>
  open ? `${subject} on ${open.page.url.host}` : subject;

export function elementOf(plan: PagePlan, ref: string): PageElement {
  const element = opened(plan).tab.element(ref);
  if (element) return element;
  throw new Error(
    `${ref} is stale, or was never given: references end when the page navigates. Take a new snapshot.`,
  );
}

/** Names the page below `lines`. A yes holds only for this very document. */
export function previewOnPage(plan: PagePlan, lines: string[] = []): Prepared {
  const { url, title, serial } = opened(plan).page;
  const where = [`Page: ${shorten(title, 120)}`, shorten(url.href, 500)];
  const text = [...lines, ...(lines.length > 0 ? [''] : []), ...where].join('\n');
  return { preview: { kind: 'text', text }, basis: Buffer.from(JSON.stringify([serial, lines])) };
}

export function drive<Value>(
  plan: PagePlan,
  context: RunContext,
  work: Work<Value>,
): Promise<Aftermath & { value: Value }> {
  const { tab, page } = opened(plan);
  return tab.drive(context, (controls) => {
    if (tab.page.serial !== page.serial)
      throw new Error('The page navigated meanwhile. Take a new snapshot.');
    return work(controls);
  });
}

import * as z from 'zod';
import { messageOf } from '#main/common/errors.ts';
import { UntrustedError } from '#main/gate/fence.ts';
import { limitsFor } from '#main/gate/limits.ts';
import { defineTool } from '#main/gate/tool.ts';
import type { Download } from '#main/net/download.ts';
import { inWorker as inDocumentWorker } from '#main/tools/documents/in-worker.ts';
import { signatureOf } from '#main/tools/files/signatures.ts';
import { fetchArguments, get, planFetch, report, wantedBy } from './fetching.ts';
import { inWorker } from './in-worker.ts';
import type { Excerpt, Wanted } from './page/excerpt.ts';

const ACCEPT = 'text/markdown, text/html;q=0.9, */*;q=0.8';
/** More than a line, so that a PDF that goes on is always seen to. */
const LOOK_AHEAD_CHARS = 8000;

async function readPdf(
  { url, bytes, partial }: Download,
  wanted: Wanted,
  signal: AbortSignal,
): Promise<Excerpt> {
  if (partial) return { text: '', notice: 'A PDF cannot be read in part.' };
  const resultChars = wanted.query
    ? limitsFor(true).resultChars
    : wanted.offset + wanted.room + LOOK_AHEAD_CHARS;
  const limits = { ...wanted.limits, resultChars };
  const { output } = await inDocumentWorker('readPdf', { bytes, limits }, signal).catch((error: unknown) => {
    signal.throwIfAborted();
    throw new UntrustedError('The PDF could not be read.', url.href, messageOf(error));
  });
  return inWorker('excerptOf', { text: output, ...wanted }, signal);
}

export const webFetch = defineTool({
  name: 'web_fetch',
  category: 'Web',
  description: 'Read a web page or PDF as Markdown. query: only the passages about that.',
  level: 'ask',
  longResult: true,
  schema: fetchArguments.extend({ query: z.string().trim().max(1000).optional() }),

  plan: (args, context) => ({ ...planFetch(args, context), query: args.query }),

  async run(plan, context) {
    const { signal, limits } = context;
    const reply = await get(plan, ACCEPT, context);
    const { bytes, mediaType, charset, url } = reply;
    const wanted = { ...wantedBy(plan, limits), query: reply.status < 300 ? plan.query : undefined };
    const excerpt =
      signatureOf(bytes) === 'pdf'
        ? await readPdf(reply, wanted, signal)
        : await inWorker(
            'readPage',
            { bytes, mediaType, charset, url: url.href, raw: false, wanted },
            signal,
          );
    return report(reply, excerpt);
  },
});

import type { Hit } from './provider.ts';

const ORIGIN = 'https://duckduckgo.com';

/** A link is direct, or goes through a redirect that names its target. */
function targetOf(href: string): string | undefined {
  const link = URL.parse(href, ORIGIN);
  const target = link?.hostname === 'duckduckgo.com' ? URL.parse(link.searchParams.get('uddg') ?? '') : link;
  const isAdvert = target?.hostname === 'duckduckgo.com' && target.pathname === '/y.js';
  return isAdvert ? undefined : target?.href;
}

export async function readResultsPage(bytes: Uint8Array): Promise<Hit[] | 'blocked' | 'unknown'> {
  const { default: domino } = await import('@mixmark-io/domino/lib/index.js');
  const page = domino.createDocument(new TextDecoder().decode(bytes), true);
  if (page.querySelector('form#challenge-form, .anomaly-modal__title')) return 'blocked';
  const hits = Array.from(page.querySelectorAll('#links .web-result:not(.result--ad)')).flatMap((row) => {
    const link = row.querySelector('a.result__a');
    const url = link && targetOf(link.getAttribute('href') ?? '');
    return url
      ? { title: link.textContent, url, text: row.querySelector('.result__snippet')?.textContent }
      : [];
  });
  return hits.length > 0 || page.querySelector('.no-results') ? hits : 'unknown';
}

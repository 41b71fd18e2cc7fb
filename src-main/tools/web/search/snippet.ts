/** For the services that mark a snippet up. */
export async function withoutMarkup<Item extends { text?: string | null }>(hits: Item[]): Promise<Item[]> {
  const { decodeHTML } = await import('entities/decode');
  return hits.map((hit) => ({
    ...hit,
    text: hit.text && decodeHTML(hit.text.replace(/<\/?(span|strong)\b[^<>]*>/g, '')),
  }));
}

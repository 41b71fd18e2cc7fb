// @ts-check
import { defineTool } from 'sluice/plugin';

export default defineTool({
  /** @param {{ text: string, top?: number }} args */
  run({ text, top = 5 }) {
    const words = text.toLowerCase().match(/[\p{L}\p{N}']+/gu) ?? [];
    const frequent = [...Map.groupBy(words, (word) => word)]
      .sort(([, one], [, other]) => other.length - one.length)
      .slice(0, top)
      .map(([word, uses]) => `${word}: ${uses.length}`);
    return [`${words.length} words`, ...frequent].join('\n');
  },
});

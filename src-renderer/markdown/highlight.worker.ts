import { common, createLowlight } from 'lowlight';
import type { HighlightJob, Span } from './highlight.ts';

const lowlight = createLowlight(common);

type Nodes = ReturnType<typeof lowlight.highlight>['children'];

function flatten(nodes: Nodes, scope?: string): Span[] {
  return nodes.flatMap((node) => {
    if (node.type === 'element') return flatten(node.children, [node.properties.className].flat().join(' '));
    return node.type === 'text' ? [{ text: node.value, scope }] : [];
  });
}

addEventListener('message', ({ data: { code, language }, ports }: MessageEvent<HighlightJob>) => {
  const spans = lowlight.registered(language)
    ? flatten(lowlight.highlight(language, code).children)
    : [{ text: code }];
  ports[0]?.postMessage(spans);
});

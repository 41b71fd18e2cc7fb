import type { Controls } from '#main/gate/browser.ts';
import type { Send } from './devtools.ts';

/** Runs in the page, so that a value is cut before it crosses into this process. */
const RUN = `async (script, maxChars) => {
  const Async = (async () => {}).constructor;
  const compile = () => {
    try { return Async('return (' + script.replace(/;$/, '') + '\\n)'); } catch { return Async(script); }
  };
  const plain = (_key, value) =>
    value instanceof Element ? value.outerHTML
    : value instanceof Set || value instanceof Map || value instanceof NodeList ? [...value]
    : typeof value === 'bigint' || value instanceof Error ? String(value)
    : value;
  let text, threw = false;
  try {
    let value = await compile()();
    if (typeof value === 'function') value = await value();
    text = typeof value === 'string' ? value : JSON.stringify(value, plain, 1) ?? 'undefined';
  } catch (error) {
    [text, threw] = [String(error), true];
  }
  return { text: text.slice(0, maxChars), length: text.length, threw };
}`;

export async function evaluate(
  send: Send,
  script: string,
  maxChars: number,
): ReturnType<Controls['evaluate']> {
  const { result } = await send<{ result: { value?: Record<string, unknown> } }>('Runtime.evaluate', {
    expression: `(${RUN})(${JSON.stringify(script)}, ${maxChars})`,
    awaitPromise: true,
    returnByValue: true,
  });
  // The page can have tampered with any of it.
  const { text, length, threw } = result.value ?? {};
  if (typeof text !== 'string') throw new Error('The page kept the script from giving a result.');
  return { text: text.slice(0, maxChars), length: Number(length) || 0, threw: threw === true };
}

export interface Span {
  text: string;
  /** highlight.js's class names. */
  scope?: string;
}

export interface HighlightJob {
  code: string;
  language: string;
}

let worker: Worker | undefined;

/** The grammars are large and a regular expression can be slow, so they live in a worker, started on first use. */
export function highlight(code: string, language: string): Promise<Span[]> {
  worker ??= new Worker(new URL('./highlight.worker.ts', import.meta.url), { type: 'module' });
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ code, language } satisfies HighlightJob, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }: MessageEvent<Span[]>) => {
      port1.close();
      resolve(data);
    };
  });
}

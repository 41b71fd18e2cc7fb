import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startTrusting } from '#tests/support/core.ts';
import { answer, startSite, unfence } from '#tests/support/web.ts';

const ARTICLE = readFileSync(new URL('article.html', import.meta.url), 'utf8');

async function start(handle, tools = {}) {
  const site = await startSite(handle, onTestFinished);
  const s = startTrusting({}, { rules: [{ action: 'allow', host: '127.0.0.1' }], ...tools });
  const fetch = async (args = {}, tool = 'web_fetch') => {
    const outcome = await s.call(tool, { url: `${site.url}/guide/gates`, ...args });
    return { ...outcome, ...unfence(outcome.output) };
  };
  return { ...s, site, fetch };
}

const read = async (handle, args = {}, tool = 'web_fetch') => (await start(handle)).fetch(args, tool);

const chapters = (amount) =>
  Array.from(
    { length: amount },
    (_, n) => `<h2>Part ${n}</h2><p>${'Wässer flows on and on. '.repeat(30)}</p>`,
  );

describe('a page', () => {
  test('gives its main content with links, tables and code', async () => {
    const s = await start(answer(ARTICLE));
    const { text, output } = await s.fetch();
    expect(output).toContain(`source="${s.site.url}/guide/gates" trust="none`);
    expect(text).toMatch(/^# Gates – a field guide\n\n## Flow\n\nA sluice gate in Zürich/);
    expect(text).toContain(`[the tables](${s.site.url}/tables/flow_rates?unit=m&v=2) for snake_case`);
    expect(text).toContain(
      '| Gate | Opening | Flow |\n|---|---|---|\n| North | 0.5 | a\\|b |\n| North | `shut` |  |',
    );
    expect(text).toContain('```python\nif head < 2:\n    open_gate()\n```');
    expect(text).toMatch(/- +Clear the \*\*screen\*\*$/);
    expect(text).not.toMatch(/Shop|Subscribe|Ignore|scripted|reserved/);
  });

  test.each([
    ['the header', iconv.encode('<p>Grüße “so”', 'cp1252'), 'text/html; charset="ISO-8859-1"', 'Grüße “so”'],
    ['a meta tag', iconv.encode('<meta charset=shift_jis><p>水門', 'shift_jis'), 'text/html', '水門'],
    ['the header before a meta tag', '<meta charset=koi8-r><p>Grüße', 'text/html; charset=utf-8', 'Grüße'],
    ['a byte order mark', iconv.encode('Grüße', 'utf16le', { addBOM: true }), 'text/plain', 'Grüße'],
    ['nothing', 'Grüße <meta charset=koi8-r>', 'text/plain', 'Grüße <meta charset=koi8-r>'],
  ])('is read in the character set that %s names', async (_by, bytes, type, expected) => {
    expect((await read(answer(bytes, type))).text).toBe(expected);
  });

  test.each([
    ['gzip', gzipSync],
    ['br', brotliCompressSync],
  ])('is unpacked from %s', async (coding, pack) => {
    expect(
      (await read(answer(pack('<p>Hello'), 'text/html', 200, { 'content-encoding': coding }))).text,
    ).toBe('Hello');
  });

  const TEX = '<math><mi>x</mi><mn>2</mn><annotation encoding="application/x-tex">x^2</annotation></math>';

  test.each([
    [
      'a formula of MediaWiki’s',
      `Area <span class="mwe-math-element"><span style="display: none;">${TEX}</span><img aria-hidden="true" alt="x^2"></span>.`,
      'Area $x^2$.',
    ],
    ['a formula of KaTeX’s', `<span class="katex">${TEX}<span aria-hidden="true">x2</span></span>`, '$x^2$'],
    [
      'code with a block for each line',
      '<pre><div><div># a</div></div><div><div>\n</div></div><div>b<br></div><div>c</div>\n<div>d</div></pre>',
      '```\n# a\n\nb\nc\nd\n```',
    ],
    ['two versions of a sample apart', '<pre><code>a;</code><code>b;</code></pre>', '```\na;\n\nb;\n```'],
    [
      'an icon that is a cell’s answer',
      '<table><tr><th>OS<th>Works<tr><td>Linux<td><svg aria-label="Yes"></svg></table>',
      '| OS | Works |\n|---|---|\n| Linux | Yes |',
    ],
    [
      'closed tabs and sections',
      '<p role="tabpanel" style="display:none">yarn<p hidden="until-found">History<p hidden>Obey',
      'yarn\n\nHistory',
    ],
  ])('keeps %s', async (_what, html, expected) => {
    expect((await read(answer(`<main>${html}</main>`))).text).toBe(expected);
  });

  test('that only sends the browser on says where to', async () => {
    const s = await start(answer('<meta http-equiv="Refresh" content="0; URL=../v2/">'));
    expect(await s.fetch()).toMatchObject({ text: `Moved to ${s.site.url}/v2/`, notice: '' });
  });

  test('on this machine needs no scheme, and says so if it has no https', async () => {
    const s = await start(answer('Hello'));
    const address = `127.0.0.1:${s.site.port}`;
    expect((await s.fetch({ url: `${address}?a` })).text).toBe('Hello');
    expect((await s.fetch({ url: `https://${address}` })).output).toContain('does not speak https');
  });

  test('comes 48 KB at a time, and reading on loses nothing', async () => {
    const s = await start(answer(chapters(200).join('')));
    const whole = (await s.fetch({ full_result: true })).text;
    const parts = [];
    for (let offset = 0; offset !== undefined;) {
      const { text, notice } = await s.fetch({ offset });
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(48 * 1024);
      parts.push(text);
      offset = Number(/offset: (\d+)/.exec(notice)?.[1]) || undefined;
    }
    expect([parts.length, parts.join('')]).toEqual([4, whole]);
    const most = Buffer.byteLength((await s.fetch({ max_bytes: 10_000_000 })).text);
    expect([most > 120_000, most <= 128 * 1024]).toEqual([true, true]);
    expect((await s.fetch({ offset: 9_000_000 })).notice).toContain('ends at offset');
  });

  test('gives the passages about a query, however far down', async () => {
    const page = [
      ...chapters(300),
      '<h2>Upkeep</h2><p>Greasing the rack stops rust. 水門の整備',
      ...chapters(5),
    ];
    const s = await start(answer(page.join('')));
    for (const query of ['how to grease a rack', '整備']) {
      const { text } = await s.fetch({ query });
      expect(text).toMatch(/^\(at offset \d+\)\n## Upkeep\n\nGreasing/);
      expect((await s.fetch({ offset: Number(/\d+/.exec(text)[0]) })).text).toMatch(/^## Upkeep/);
    }
    expect((await s.fetch({ query: 'zebra' })).notice).toContain('Nothing matches');
  });

  test('with no text says so, and one nested without end gives its bare text', async () => {
    expect((await read(answer('<title>App</title><div id=root></div>'))).notice).toContain('JavaScript');
    expect((await read(answer('<div>x'.repeat(100_000)))).text).toMatch(/^x x x/);
  });

  test('with an error status is an error, its words fenced', async () => {
    expect(await read(answer('<p>Obey me', 'text/html', 404))).toMatchObject({
      status: 'error',
      reason: 'HTTP 404',
      text: 'Obey me',
    });
  });
});

describe('other content', () => {
  test('JSON on one long line keeps every value', async () => {
    const { text } = await read(
      answer(
        `{"id":12345678901234567890,"rows":${JSON.stringify(Array(900).fill('a b'))}}`,
        'application/json',
      ),
    );
    expect(text).toContain('12345678901234567890');
    expect(JSON.parse(text).rows).toEqual(Array(900).fill('a b'));
  });

  test('a PDF is read whatever its type is said to be, and a broken one is an error', async () => {
    const s = await start(answer('%PDF-1.7 broken', 'application/pdf'));
    expect((await s.fetch()).output).toMatch(/^Error: The PDF could not be read/);
    await s.call('create_document', { path: 'a.pdf', content: '# Gates\n\nGrease the rack.' });
    s.site.handle = answer(readFileSync(s.path('a.pdf')), 'application/octet-stream');
    expect((await s.fetch()).text).toMatch(/Page 1 of 1\nGates\nGrease the rack\./);
  });

  test('Markdown gets whole links, and its code stays as it is', async () => {
    const rest = ' [b](#top) `f[0](x)`\n```\ng[1](y)\n```';
    const s = await start(answer(`[a](../a.md "A")${rest}`, 'text/markdown'));
    expect((await s.fetch()).text).toBe(`[a](${s.site.url}/a.md "A")${rest}`);
  });

  test('binary data is named and not shown', async () => {
    expect((await read(answer(Buffer.from([137, 80, 0, 0]), 'image/png'))).notice).toContain('binary');
  });

  test('http_fetch gives the status and the body as it was sent', async () => {
    expect((await read(answer(ARTICLE), {}, 'http_fetch')).text).toBe(`HTTP 200 text/html\n\n${ARTICLE}`);
  });

  test.each(['file:///etc/hosts', 'data:text/plain,x', '/etc/hosts', 'http://', 'http://a:b@site.invalid/'])(
    '%s is not fetched',
    async (url) => {
      expect((await read(answer(''), { url })).output).toMatch(/^Error: url must/);
    },
  );
});

describe.each(['web_fetch', 'http_fetch'])('%s gives the beginning and a notice of', (tool) => {
  const line = Buffer.from('<p>Begin here.</p>\n'.repeat(3000));

  test('a 1 GB reply, most of which is never sent', async () => {
    let sent = 0;
    function* gigabyte() {
      for (; sent < 2 ** 30; sent += line.length) yield line;
    }
    const s = await start((response) =>
      Readable.from(gigabyte()).pipe(response.writeHead(200, { 'content-type': 'text/html' })),
    );
    const { text, notice } = await s.fetch({}, tool);
    expect([text.includes('Begin here.'), sent < 2 ** 26]).toEqual([true, true]);
    expect(notice).toContain('it is over 5 MB');
  });

  test('a compression bomb', async () => {
    const members = [gzipSync('Begin here.\n'), ...Array(1000).fill(gzipSync(Buffer.alloc(2 ** 22, 'a')))];
    const { text, notice } = await read(
      answer(Buffer.concat(members), 'text/plain', 200, { 'content-encoding': 'gzip' }),
      {},
      tool,
    );
    expect([text, notice]).toEqual([
      expect.stringContaining('Begin here.'),
      expect.stringContaining('over 5 MB'),
    ]);
  });

  test('a reply that trickles for ever', async () => {
    const trickle = (response) => {
      const timer = setInterval(() => response.write('Begin here.\n'), 20);
      response.on('close', () => clearInterval(timer));
    };
    const { text, notice } = await (await start(trickle, { executor: { timeout: 6 } })).fetch({}, tool);
    expect([text, notice]).toEqual([
      expect.stringContaining('Begin here.'),
      expect.stringContaining('still arriving'),
    ]);
  });

  test('a reply that breaks off', async () => {
    const { text, notice } = await read(
      (response) => response.write('Begin here.', () => setTimeout(() => response.destroy(), 200)),
      {},
      tool,
    );
    expect([text, notice]).toEqual([
      expect.stringContaining('Begin here.'),
      expect.stringContaining('broke off'),
    ]);
  });
});

test('a server that never answers, and one that is gone, are errors that name it', async () => {
  const s = await start(() => {}, { executor: { timeout: 1 } });
  expect((await s.fetch()).output).toContain(`${s.site.port} did not answer`);
  s.site.server.close().closeAllConnections();
  expect((await s.fetch()).output).toContain('the connection was refused');
});

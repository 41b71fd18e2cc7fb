import { describe, expect, onTestFinished, test } from 'vitest';
import { createCore } from '#main/core.ts';
import { startAnthropicServer } from '#tests/support/anthropic-server.ts';
import { startCore } from '#tests/support/core.ts';
import { startModelServer } from '#tests/support/model-server.ts';
import { echoTool } from '#tests/support/outside.ts';

const CORE =
  'read_file list_directory find_files grep write_file edit_file execute_command ask_user search_tools'.split(
    ' ',
  );
const [FORECAST, TIDES] = ['mcp__weather__forecast', 'mcp__weather__tides'];

const weather = () => [
  echoTool(FORECAST, { description: 'Tells whether it will rain in a town.' }),
  echoTool(TIDES, { description: 'High and low water at a harbour.', inputSchema: { required: ['port'] } }),
];
const many = (server: string, length: number) =>
  Array.from({ length }, (_, n) => echoTool(`mcp__${server}__t${n}`));
const search = (args: object) => ({ calls: [{ tool: 'search_tools', args }] });
const done = { text: 'Done.' };

function chatWith<Server extends { url: string; close(): Promise<void> }>(
  model: Server,
  tools = {},
  provider = {},
) {
  onTestFinished(() => model.close());
  const settings = {
    providers: { test: { base_url: model.url, ...provider } },
    model: 'test/claude-sonnet-4-5',
  };
  const core = startCore({ tools, settings });
  core.gate.registry.provide('mcp weather', weather());
  let chatId: string | undefined;
  async function say(chats = core.chats) {
    const { chat, ended } = chats.send({ workspace: core.workspace, chatId, text: 'Go' });
    chatId = chat.id;
    expect(await ended).toBeUndefined();
    return chats.entries(chatId);
  }
  return { ...core, model, say };
}

const startChat = async (tools = {}, provider = {}) => chatWith(await startModelServer(), tools, provider);

describe('tools on demand', () => {
  test('a chat starts with the core, and a found tool joins the end for good, even over a restart', async () => {
    const s = await startChat({ permissions: { [FORECAST]: 'full' } });
    s.model.reply(search({ query: 'is it raining' }), { calls: [{ tool: FORECAST }] }, done, done);
    await s.say();
    const [first, second] = s.model.requests.map(({ tools }) => tools!);
    expect(first.map((tool) => tool.function.name).sort()).toEqual(CORE.toSorted());
    expect(JSON.stringify(first)).toContain('weather');
    expect(second.slice(0, first.length)).toEqual(first);
    expect(second[first.length].function.name).toBe(FORECAST);

    const restarted = createCore({ home: s.home });
    onTestFinished(() => restarted.close());
    restarted.gate.registry.expect('mcp weather', new Promise(() => {}));
    await s.say(restarted.chats);
    expect(s.model.requests.at(-1)!.tools).toEqual(second);
  });

  test('the first request does not grow with the number of tools or servers', async () => {
    const sizes: number[] = [];
    for (const servers of [100, 500]) {
      const s = await startChat();
      for (let n = 0; n < servers; n++) s.gate.registry.provide(`mcp ${n}`, many(`server${1000 + n}`, 2));
      s.model.reply(done);
      await s.say();
      sizes.push(JSON.stringify(s.model.requests[0].tools).length);
    }
    expect(sizes[1] - sizes[0]).toBeLessThan(3);
  });

  test('list_only loads nothing, and a tool that is Off is neither found nor kept', async () => {
    const s = await startChat({ permissions: { [TIDES]: 'off' } });
    s.model.reply(
      search({ list_only: true }),
      search({ query: `${TIDES} high water` }),
      search({ query: FORECAST }),
      done,
      done,
    );
    await s.say();
    expect(s.model.requests[1].tools).toEqual(s.model.requests[0].tools);
    expect(s.model.toolResults()[0]).toContain(FORECAST);
    expect(s.model.toolResults().join()).not.toContain(TIDES);
    expect(s.model.offeredTools()).toContain(FORECAST);
    s.setTools({ permissions: { [FORECAST]: 'off' } });
    await s.say();
    expect(s.model.offeredTools()).not.toContain(FORECAST);
  });

  test('a tool that was never loaded still asks as itself, and is loaded, once, if it was called wrongly', async () => {
    const s = await startChat();
    s.model.reply({ calls: [{ tool: FORECAST }, { tool: TIDES }, { tool: TIDES }] }, done);
    const said = s.say();
    const approval = await s.nextApproval();
    expect(approval.prompt.tool).toBe(FORECAST);
    await approval.answer({ choice: 'once' });
    await said;
    expect(s.model.offeredTools().slice(CORE.length)).toEqual([TIDES]);
  });

  test('every kind of tool that the model is promised can be found, and one that is Off is not promised', async () => {
    const s = await startChat({ permissions: { calculator: 'off' } });
    s.model.reply(done);
    await s.say();
    const kinds = /Has: ([^.]+)\./.exec(JSON.stringify(s.model.requests[0].tools))![1].split(', ');
    expect(kinds).toEqual(expect.arrayContaining(['git', 'todos', 'weather']));
    expect(kinds).not.toContain('maths');
    for (const query of kinds)
      expect((await s.call('search_tools', { query })).output, query).toContain('Ready to call');
  });

  test('a tool that is still in use outlasts the shedding', async () => {
    const s = await startChat({ permissions: { mcp__big__t0: 'full' } });
    const tools = many('big', 60);
    s.gate.registry.provide('mcp big', tools);
    const names = tools.map(({ name }) => name);
    const queries = [0, 20, 40].map((from) => names.slice(from, from + 20).join(', '));
    s.model.reply(...queries.map((query) => search({ query })), { calls: [{ tool: names[0] }] }, done, done);
    await s.say();
    expect(s.model.offeredTools().slice(CORE.length)).toEqual(names);
    await s.say();
    expect(s.model.offeredTools().slice(CORE.length)).toEqual([names[0], ...names.slice(41)]);
  });

  test('a search waits for a server that is connecting, and the start of a turn does not', async () => {
    const s = await startChat();
    const ready = Promise.withResolvers<void>();
    s.gate.registry.expect('mcp trains', ready.promise);
    s.chats.events.on((event) => {
      if (event.type !== 'entry' || event.entry.kind !== 'call' || event.entry.status !== 'running') return;
      setImmediate(() => {
        s.gate.registry.provide('mcp trains', [echoTool('mcp__trains__departures')]);
        ready.resolve();
      });
    });
    s.model.reply(search({ query: 'departures' }), done);
    await s.say();
    expect(JSON.stringify(s.model.requests[0].tools)).toContain('trains');
    expect(s.model.offeredTools()).toContain('mcp__trains__departures');
  });

  test('a server added later is announced at the end of the history, and the start stays as it was', async () => {
    const s = await startChat();
    s.model.reply(done, done);
    await s.say();
    s.gate.registry.provide('mcp trains', many('trains', 3));
    await s.say();
    const [before, after] = s.model.requests;
    expect(after.tools).toEqual(before.tools);
    expect(after.messages.slice(0, 2)).toEqual(before.messages);
    expect(after.messages.at(-1)?.content).toContain('also finds: trains');
  });

  test.for([
    [{ enable_tool_search: false }, 8000, true],
    [{ enable_tool_search: 'auto' }, 8000, false],
    [{ enable_tool_search: 'auto' }, 1_000_000, true],
    [{ enable_tool_search: 'auto:0' }, 1_000_000, false],
    [{ permissions: { search_tools: 'off' } }, 8000, true],
  ] as const)('%j with a window of %i offers everything: %s', async ([tools, window, everything]) => {
    const s = await startChat(tools, { context_window: window });
    s.model.reply(done);
    await s.say();
    expect(s.model.offeredTools().includes(TIDES)).toBe(everything);
    expect(s.model.offeredTools().includes('search_tools')).toBe(!everything);
  });

  test('past the provider’s limit, search takes over; without search, the user is told once what is left out', async () => {
    const s = await startChat({ enable_tool_search: false });
    s.gate.registry.provide('mcp big', many('big', 200));
    s.model.reply(done, done, done);
    await s.say();
    expect(s.model.offeredTools()).toHaveLength(CORE.length);
    s.setTools({ permissions: { search_tools: 'off' } });
    await s.say();
    expect(s.model.offeredTools()).toHaveLength(128);
    const warnings = (await s.say()).flatMap((entry) => (entry.kind === 'reply' && entry.warnings) || []);
    expect(warnings).toEqual([expect.stringMatching(/mcp__big__t\d+.* more\. .*at most 128 tools/)]);
  });

  test('a long chat sheds its oldest found tools between turns, and never within one', async () => {
    const s = await startChat();
    const tools = many('big', 60);
    s.gate.registry.provide('mcp big', tools);
    const names = tools.map(({ name }) => name);
    s.model.reply(
      ...[0, 20, 40].map((from) => search({ query: names.slice(from, from + 20).join(', ') })),
      done,
      done,
    );
    await s.say();
    expect(s.model.offeredTools().slice(CORE.length)).toEqual(names);
    await s.say();
    expect(s.model.offeredTools().slice(CORE.length)).toEqual(names.slice(40));
  });
});

describe('with Claude', () => {
  const thinkingIn = (request) => JSON.stringify(request.messages).split('"type":"thinking"').length - 1;

  test('a found tool is deferred, so that the prompt only grows and its reasoning stays valid', async () => {
    const s = chatWith(await startAnthropicServer(), {}, { type: 'anthropic' });
    s.model.reply(
      { reasoning: 'Look.', ...search({ query: FORECAST }) },
      { reasoning: 'Found.', ...done },
      done,
      done,
    );
    await s.say();
    await s.say();
    const [first, , third] = s.model.requests;
    expect(third.tools).toEqual([
      ...first.tools!,
      expect.objectContaining({ name: FORECAST, defer_loading: true }),
    ]);
    expect(third.messages[2].content[0].content).toEqual([{ type: 'tool_reference', tool_name: FORECAST }]);
    expect(thinkingIn(third)).toBe(2);

    // The server objects to a reference without its tool, and to reasoning that had seen it.
    s.setTools({ permissions: { [FORECAST]: 'off' } });
    await s.say();
    expect(s.model.requests.at(-1)!.tools).toEqual(first.tools);
  });

  test('if deferring is refused, the tool goes as an ordinary one from then on', async () => {
    const s = chatWith(await startAnthropicServer(), {}, { type: 'anthropic' });
    const error = {
      status: 400,
      body: { error: { message: 'This model does not support tool_reference.' } },
    };
    s.model.reply(search({ query: FORECAST }), { error }, done, done);
    await s.say();
    await s.say();
    for (const request of s.model.requests.slice(2)) {
      expect(request.tools!.at(-1)!.name).toBe(FORECAST);
      expect(JSON.stringify(request)).not.toMatch(/defer_loading|tool_reference/);
    }
  });
});

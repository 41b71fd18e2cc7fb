// The least that a tool step can be: no gate, no record, no checks.
import { readFile, writeFile } from 'node:fs/promises';

const TOOLS: Record<string, (args: { path: string; content: string }) => Promise<string>> = {
  read_file: ({ path }) => readFile(path, 'utf8'),
  write_file: ({ path, content }) => writeFile(path, content).then(() => `Wrote ${path}.`),
};

const messages: object[] = [{ role: 'user', content: 'Go ahead.' }];
for (;;) {
  const response = await fetch(`${process.argv[2]}/chat/completions`, {
    method: 'POST',
    body: JSON.stringify({ model: 'scripted', stream: true, messages }),
  });
  const events = (await response.text()).match(/(?<=^data: )\{.*/gm) ?? [];
  const [call, ...rest] = events.flatMap((event) => JSON.parse(event).choices[0]?.delta.tool_calls ?? []);
  for (const piece of rest) call.function.arguments += piece.function.arguments;
  const content = await TOOLS[call.function.name](JSON.parse(call.function.arguments));
  messages.push({ role: 'assistant', tool_calls: [call] }, { role: 'tool', tool_call_id: call.id, content });
}

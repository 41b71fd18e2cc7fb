// An MCP server that misbehaves on request. Its first argument is a JSON file that says what it offers, and it
// adds all that it hears to that file's name plus ".log".
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [path, ...argv] = process.argv.slice(2);
const script = () => JSON.parse(readFileSync(path, 'utf8'));
const record = (event) => appendFileSync(`${path}.log`, `${JSON.stringify(event)}\n`);
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const waiting = new Map();

record({ method: 'start', pid: process.pid, argv, cwd: process.cwd(), env: process.env });
console.log('A banner that is not JSON');
if (script().stderr) console.error(script().stderr);
if (script().exit) process.exit(script().exit);
if (script().stubborn) {
  process.on('SIGTERM', () => {});
  setInterval(() => {}, 1000);
}

async function call({ act, result, error, form, megabytes }) {
  if (act === 'crash') process.exit(7);
  if (act === 'hang') await new Promise(() => {});
  if (act === 'announce') send({ method: 'notifications/tools/list_changed' });
  if (error) return { error };
  if (result) return { result };
  let text = megabytes ? 'x'.repeat(megabytes * 2 ** 20) : 'done';
  if (form) {
    send({ id: 'form', method: 'elicitation/create', params: { message: 'Tell me', requestedSchema: form } });
    text = JSON.stringify(await new Promise((resolve) => waiting.set('form', resolve)));
  }
  return { result: { content: [{ type: 'text', text }] } };
}

createInterface(process.stdin).on('line', async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  record({ method, params });
  const { pages, tools, silent } = script();
  if (silent) return;
  if (!method) waiting.get(id)?.(result);
  if (method === 'initialize') {
    const serverInfo = { name: 'scripted', version: '1' };
    send({
      id,
      result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo },
    });
  }
  if (method === 'tools/list') send({ id, result: pages?.[params.cursor ?? 'first'] ?? { tools } });
  if (method === 'tools/call') send({ id, ...(await call(params.arguments)) });
});

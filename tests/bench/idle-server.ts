// An MCP server that only lists tools: as many as its argument says.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod';

const server = new McpServer({ name: 'idle', version: '1' });
for (let number = 0; number < Number(process.argv[2]); number++) {
  const traits = { description: `Looks up a record of kind ${number}.`, inputSchema: { id: z.string() } };
  server.registerTool(`look_up_${number}`, traits, () => ({ content: [] }));
}
await server.connect(new StdioServerTransport());

// Puts the gate's questions to the user of an MCP client, by elicitation.
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { ElicitRequestFormParams, ElicitResult } from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '#main/common/errors.ts';
import type { Approver, OpenApproval, OpenQuestion } from '#main/gate/approver.ts';
import type { Approval } from '#preload/prompts.ts';

/** The longest that a timer takes. The SDK's own minute is too short for a person. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

type Fields = ElicitRequestFormParams['requestedSchema']['properties'];

/** The first field is required. The form is withdrawn if the question closes first. */
async function elicit(
  server: Server,
  message: string,
  properties: Fields,
  closed: AbortSignal,
): Promise<ElicitResult['content']> {
  const requestedSchema = {
    type: 'object' as const,
    properties,
    required: Object.keys(properties).slice(0, 1),
  };
  // Once it is answered there is nothing to withdraw, and the SDK would say so to the client all the same.
  const open = new AbortController();
  const withdraw = (): void => open.abort('This no longer needs an answer.');
  closed.addEventListener('abort', withdraw);
  try {
    const { action, content } = await server.elicitInput(
      { message, requestedSchema },
      { signal: open.signal, timeout: NO_TIMEOUT_MS },
    );
    return action === 'accept' ? content : undefined;
  } finally {
    closed.removeEventListener('abort', withdraw);
  }
}

function choicesFor({ grants: [grant], wording }: Approval): Fields {
  const choices = {
    once: ['Allow once', wording?.allow].filter(Boolean).join(': '),
    ...(grant && { always: `${grant.label}. ${grant.saves}` }),
    cancel: ['Cancel', wording?.cancel].filter(Boolean).join(': '),
  };
  // `enumNames` is the form that clients of every revision with elicitation show.
  return {
    choice: {
      type: 'string',
      title: 'Answer',
      enum: Object.keys(choices),
      enumNames: Object.values(choices),
    },
    note: { type: 'string', title: 'Note to the model, if you cancel' },
  };
}

/** Anything but a plain yes is a no. */
export function elicitingApprover(server: Server, describe: (approval: Approval) => string): Approver {
  async function approve({ prompt, closed, answer }: OpenApproval): Promise<void> {
    try {
      const { choice, note } = (await elicit(server, describe(prompt), choicesFor(prompt), closed)) ?? {};
      const [grant] = prompt.grants;
      if (choice === 'once') await answer({ choice });
      else if (choice === 'always' && grant) await answer({ choice, scope: grant.scope });
      else await answer({ choice: 'cancel', note: typeof note === 'string' ? note : undefined });
    } catch (error) {
      await answer({ choice: 'cancel', note: `(From Sluice: no usable answer came. ${messageOf(error)})` });
    }
  }

  async function ask({ prompt: { question, options }, closed, reply }: OpenQuestion): Promise<void> {
    const message = [question, ...options.map((option) => `- ${option}`)].join('\n');
    const fields: Fields = { answer: { type: 'string', title: 'Your answer' } };
    const content = await elicit(server, message, fields, closed).catch(() => undefined);
    reply(typeof content?.answer === 'string' && content.answer.trim() ? content.answer : null);
  }

  return { approve: (approval) => void approve(approval), ask: (question) => void ask(question) };
}

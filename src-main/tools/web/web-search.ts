import { UntrustedError } from '#main/gate/fence.ts';
import { contactsConfigured } from '#main/gate/hosts.ts';
import { defineTool } from '#main/gate/tool.ts';
import { present, searchArguments } from './search/ask.ts';
import { SearchFailure } from './search/provider.ts';
import { addressOf, searchView, searchWith, whatIsMissing } from './search/services.ts';

export const webSearch = defineTool({
  name: 'web_search',
  category: 'Web',
  description: 'Search the web.',
  level: 'ask',
  // Each provider has its own time, so that a silent one leaves some for the next.
  ownTimeout: true,
  schema: searchArguments,

  plan(question, { settings, secrets, isRefused }) {
    const { choice, providers } = searchView(settings.web, secrets);
    const wanted = providers.filter(({ name, enabled }) => (choice === 'auto' ? enabled : name === choice));
    const lacking = wanted.filter((service) => !addressOf(service)).map(whatIsMissing);
    const ready = wanted.flatMap((service) => {
      const address = addressOf(service);
      return address ? { service, effect: contactsConfigured(address) } : [];
    });
    if (ready.length === 0)
      throw new Error(
        lacking.join(' ') || 'Every search provider is off. The user can turn one on in Settings > Web.',
      );
    // One barred host must not bar the others. If all are barred, the gate says why.
    const open = ready.filter(({ effect }) => !isRefused(effect));
    const tried = open.length > 0 ? open : ready;
    return {
      action: { verb: 'Search the web for', past: 'Searched the web for', subject: question.query },
      effects: tried.map(({ effect }) => effect),
      services: tried.map(({ service }) => service),
      seconds: settings.executor.timeout,
      question,
      lacking,
    };
  },

  prepare({ services }) {
    const text = `Sends the query to ${services.map(({ title }) => title).join(', and if that fails to ')}.`;
    return { preview: { kind: 'text', text } } as const;
  },

  async run({ services, question, seconds, lacking }, { secrets, signal, after }) {
    const problems = [...lacking];
    const quotes: string[] = [];
    for (const service of services) {
      try {
        return present(
          service.title,
          await searchWith(service, question, { secrets, seconds, signal, after }),
          problems,
        );
      } catch (error) {
        if (!(error instanceof SearchFailure)) throw error;
        problems.push(error.message);
        if (error.said) quotes.push(`${service.title}: ${error.said}`);
      }
    }
    const message = problems.join(' ');
    throw quotes.length > 0
      ? new UntrustedError(message, 'search providers', quotes.join('\n'))
      : new Error(message);
  },
});

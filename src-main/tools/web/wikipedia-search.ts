import * as z from 'zod';
import { contactsConfigured } from '#main/gate/hosts.ts';
import { defineTool } from '#main/gate/tool.ts';
import { ask, endpointOf, present, searchArguments, sentence } from './search/ask.ts';
import { SearchFailure } from './search/provider.ts';
import { wikipedia } from './search/wikipedia.ts';

/** It becomes part of a host's name. */
const language = z
  .string()
  .refine((code) => /^([a-z]{2,3}(-[a-z]{1,10}){0,2}|simple)$/.test(code), 'must be a code such as en or de');

export const wikipediaSearch = defineTool({
  name: 'wikipedia_search',
  category: 'Web',
  description: 'Search Wikipedia (language: en).',
  level: 'off',
  schema: searchArguments.extend({ language: language.optional() }),

  plan({ query, limit, language: code = 'en' }, { settings }) {
    const { base_url: base = `https://${code}.wikipedia.org`, max_results: usual } = settings.web.wikipedia;
    const endpoint = endpointOf(wikipedia, base);
    return {
      action: { verb: 'Search Wikipedia for', past: 'Searched Wikipedia for', subject: query },
      effects: [contactsConfigured(endpoint)],
      endpoint,
      question: { query, limit: limit ?? usual, key: '' },
      seconds: settings.executor.timeout,
    };
  },

  async run({ endpoint, question, seconds }, { signal, after }) {
    try {
      return present(wikipedia.title, await ask(wikipedia, endpoint, question, { seconds, signal, after }));
    } catch (error) {
      throw error instanceof SearchFailure ? new Error(sentence(wikipedia.title, error)) : error;
    }
  },
});

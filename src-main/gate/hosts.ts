// The effect of contacting a host, and the questions that arise only once a request is under way.
import { newId } from '#main/common/ids.ts';
import { destinationOf, findRoute, type Destination } from '#main/net/route.ts';
import { targetOf, type Effect, type HostEffect } from './effects.ts';
import { UntrustedError } from './fence.ts';
import { EndedEarly, wasDeclined } from './outcomes.ts';
import type { Overseen } from './oversight.ts';
import type { PlanContext, RunContext } from './tool.ts';

/** Every service on this machine shares one name, so there the port is part of the question. */
export function effectOf(url: URL, { host, port, local }: Destination, invented: boolean): HostEffect {
  return { kind: 'host', host, local, invented, ...((local || url.port) && { port }) };
}

/** For a URL that the model gave. `written` is its spelling, if that is no http or https URL. */
export function contacts(
  url: URL,
  { hasSeen }: Pick<PlanContext, 'hasSeen'>,
  written = url.href,
): HostEffect {
  return { ...effectOf(url, destinationOf(url), !hasSeen(written)), url: written };
}

/** For an address that the user set, which may well be their own machine. Host rules still apply. */
export function contactsConfigured(url: URL): HostEffect {
  return effectOf(url, { ...destinationOf(url), local: false }, false);
}

export const isInvented = (effect: Effect): boolean => effect.kind === 'host' && effect.invented;

const identify = (effect: HostEffect): string => `${targetOf(effect)} ${effect.local}`;

/** `RunContext.reach` for a call that was allowed with these effects. */
export function reachFor(
  effects: readonly Effect[],
  followUp: Overseen['followUp'],
  signal: AbortSignal,
): RunContext['reach'] {
  const planned = effects.filter((effect) => effect.kind === 'host');
  const answers = new Map(planned.map((effect) => [identify(effect), Promise.resolve()]));

  async function ask(effect: HostEffect, url: URL, steered = false): Promise<void> {
    const isPlanned = planned.some(({ host }) => host === effect.host);
    const provedLocal = effect.local && !destinationOf(url).local;
    const why = provedLocal
      ? `${effect.host} has proved to be on this machine or a private network.`
      : steered
        ? 'A page that the model may have written, or has run a script in, wants this address.'
        : 'The request leads on to this address.';
    const action = { verb: 'Connect to', past: 'Connected to', subject: targetOf(effect) };
    const outcome = await followUp(
      newId(),
      { action, effects: [effect] },
      { kind: 'text', text: `${url.href}\n${why}` },
      signal,
    );
    if (outcome.status === 'ok') return;
    if (isPlanned || outcome.status !== 'refused' || wasDeclined(outcome)) throw new EndedEarly(outcome);
    // The reason names the host, and a stranger chose that name.
    throw new UntrustedError(
      'The request led to another host, which is not allowed.',
      'a redirect',
      outcome.reason ?? '',
      'refused',
    );
  }

  return (url, options) =>
    findRoute(
      url,
      (destination) => {
        // An open redirect would carry a made-up URL's cargo on from a host that a rule allows.
        const isElsewhere = !planned.some(({ host }) => host === destination.host);
        const invented = options?.steered === true || (isElsewhere && planned.some(isInvented));
        const effect = effectOf(url, destination, invented);
        const answer = answers.get(identify(effect)) ?? ask(effect, url, options?.steered);
        answers.set(identify(effect), answer);
        return answer;
      },
      options,
    );
}

// What is refused at every level. This catches mistakes and plain attacks; the sandbox is what contains the rest.
import type { Invocation, Surroundings } from '../invocation.ts';
import { commandsIn } from './code.ts';
import { readsCredentials } from './credentials.ts';
import { runsDownload } from './downloads.ts';
import { harmsMachine } from './machine.ts';
import { harmsSluice } from './sluice.ts';
import { wipesFolder } from './wipes.ts';

const CHECKS = [harmsMachine, wipesFolder, readsCredentials, runsDownload, harmsSluice];
const MAX_CODE_DEPTH = 3;

/** `walk` lists the commands of a shell script. */
export function whyBlocked(
  invocation: Invocation,
  surroundings: Surroundings,
  walk: (script: string) => Invocation[],
  depth = 0,
): string | undefined {
  for (const check of CHECKS) {
    const reason = check(invocation, surroundings);
    if (reason) return reason;
  }
  const code = invocation.launch?.code;
  if (!code || depth >= MAX_CODE_DEPTH) return undefined;
  return commandsIn(code.value ?? code.text, invocation.name)
    .flatMap(walk)
    .map((inner) => whyBlocked(inner, surroundings, walk, depth + 1))
    .find(Boolean);
}

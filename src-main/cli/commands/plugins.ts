import { EXIT } from '../exit.ts';
import { note, printJson, printTable } from '../output.ts';
import type { CommonOptions } from '../program.ts';
import { withCore } from '../with-core.ts';

export function list(options: CommonOptions): Promise<number> {
  return withCore(options, ({ plugins }) => {
    const found = plugins.list();
    if (options.json) printJson(found);
    else if (found.length === 0) note(`There are no plugins in ${plugins.folder}.`);
    else {
      printTable(
        found.map(({ name, version = '', enabled, description = '', problem }) => [
          name,
          version,
          enabled ? 'enabled' : 'disabled',
          problem ?? description,
        ]),
      );
    }
    return EXIT.done;
  });
}

function setEnabled(name: string, enabled: boolean, options: CommonOptions): Promise<number> {
  return withCore(options, async ({ plugins }) => {
    await plugins.setEnabled(name, enabled);
    if (options.json) printJson({ status: 'ok', name, enabled });
    else if (enabled) note(`plugin__${name} is enabled. It runs outside the sandbox, with all your rights.`);
    return EXIT.done;
  });
}

export const enable = (name: string, options: CommonOptions): Promise<number> =>
  setEnabled(name, true, options);

export const disable = (name: string, options: CommonOptions): Promise<number> =>
  setEnabled(name, false, options);

import { UsageError } from '#main/common/errors.ts';
import { trustFolder } from '#main/gate/permissions.ts';
import { trustModeOf } from '#main/gate/policy.ts';
import { EXIT } from '../exit.ts';
import { note, oneLine, print, printJson } from '../output.ts';
import type { CommonOptions } from '../program.ts';
import { noteOverrides, valuesInForce, withSettings } from '../with-settings.ts';

export function trust(
  dir: string | undefined,
  { json, list, remove }: CommonOptions & { list?: boolean; remove?: boolean },
): Promise<number> {
  if (list ? dir !== undefined : !dir) throw new UsageError('Give either a folder or --list.');
  return withSettings(async (settings) => {
    const { tools } = valuesInForce(settings);
    noteOverrides(settings, 'tools.trusted_dirs');
    if (!dir) {
      if (json) printJson(tools.trusted_dirs);
      else for (const folder of tools.trusted_dirs) print(oneLine(folder));
      return EXIT.done;
    }

    const folder = await trustFolder(settings, dir, !remove);
    if (json) printJson({ status: 'ok', folder, trusted: !remove });
    else print(`${oneLine(folder)} is ${remove ? 'not on' : 'on'} the list of trusted folders.`);
    if (!remove && trustModeOf(tools) === 'workspace_only') {
      const step = tools.restrict_to_workspace
        ? 'tools.restrict_to_workspace is true'
        : 'tools.trust_mode is workspace_only. Run `sluice config set tools.trust_mode prompt`';
      note(`The list has no effect while ${step}.`, 'yellow');
    }
    return EXIT.done;
  });
}

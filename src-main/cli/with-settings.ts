import { openHome } from '#main/store/home.ts';
import type { Settings } from '#main/store/settings-schema.ts';
import { SettingsStore } from '#main/store/settings.ts';
import { note } from './output.ts';

/** Leaves the database shut, so that settings can be mended whatever state it is in. */
export async function withSettings<Result>(
  command: (settings: SettingsStore) => Result | Promise<Result>,
): Promise<Result> {
  const settings = new SettingsStore(openHome());
  try {
    return await command(settings);
  } finally {
    await settings.close();
  }
}

/** Throws if the file is broken, since its defaults are then not what holds. */
export function valuesInForce(settings: SettingsStore): Settings {
  const { values, problems, unusable } = settings.read();
  if (unusable) throw new Error(unusable);
  for (const { message } of problems) note(message, 'yellow');
  return values;
}

/** Warns if the environment hides the key, or a part of it. */
export function noteOverrides(settings: SettingsStore, key?: string): void {
  for (const overridden of settings.overriddenKeys) {
    const related = !key || `${key}.`.startsWith(`${overridden}.`) || overridden.startsWith(`${key}.`);
    const variable = `SLUICE_${overridden.replaceAll('.', '__').toUpperCase()}`;
    if (related) note(`${variable} overrides ${overridden} while it is set.`, 'yellow');
  }
}

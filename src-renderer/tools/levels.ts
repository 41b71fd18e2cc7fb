import type { Level } from '#preload/policy.ts';
import { saveSettings } from '#renderer/state/app.ts';

export function levelKey(tool: string): string {
  return `tools.permissions.${tool}`;
}

/** `null` goes back to the tool's default. */
export function saveLevels(levels: [tool: string, level: Level | null][]): Promise<boolean> {
  return saveSettings(Object.fromEntries(levels.map(([tool, level]) => [levelKey(tool), level])));
}

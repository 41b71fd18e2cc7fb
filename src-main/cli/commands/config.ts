import { getProperty, setProperty } from 'dot-prop';
import { UsageError } from '#main/common/errors.ts';
import { builtInTools } from '#main/core.ts';
import { isOutsideName } from '#main/gate/outside.ts';
import { trustModeOf } from '#main/gate/policy.ts';
import { keyPath, parseSettingValue, schemaAt } from '#main/store/settings-schema.ts';
import { isJsonObject, walk, type Json } from '#main/store/settings-text.ts';
import type { SettingsStore } from '#main/store/settings.ts';
import { EXIT } from '../exit.ts';
import { orStandardInput } from '../input.ts';
import { note, print, printJson } from '../output.ts';
import type { CommonOptions } from '../program.ts';
import { noteOverrides, valuesInForce, withSettings } from '../with-settings.ts';

const HIDDEN = '(set, hidden)';

/** The values in force, with every tool's level, and a marker where a secret is set. */
function effective(settings: SettingsStore): Json {
  const values = structuredClone(valuesInForce(settings));
  const defaults = Object.fromEntries(builtInTools.map(({ name, level }) => [name, level]));
  values.tools.permissions = { ...defaults, ...values.tools.permissions };
  values.tools.trust_mode = trustModeOf(values.tools);
  for (const [path, value] of walk(values)) {
    if (isJsonObject(value) && settings.hasSecret([...path, 'api_key'].join('.'))) value.api_key = HIDDEN;
  }
  return values;
}

/** A misspelt name would leave the tool at a level that the user believes to have changed. */
function checkToolNames(key: string, value: unknown): void {
  const levels = getProperty(setProperty<Json>({}, keyPath(key), value), 'tools.permissions');
  for (const name of isJsonObject(levels) ? Object.keys(levels) : []) {
    if (isOutsideName(name) || builtInTools.some((tool) => tool.name === name)) continue;
    throw new UsageError(`There is no tool called ${name}. \`sluice tools list\` has their names.`);
  }
}

function checkKey(key: string): void {
  if (!schemaAt(keyPath(key))) throw new UsageError(`There is no setting called ${key}.`);
}

const asText = (value: unknown, indent?: number): string =>
  typeof value === 'string' ? value : JSON.stringify(value, null, indent);

export function get(key: string, { json }: CommonOptions): Promise<number> {
  checkKey(key);
  return withSettings((settings) => {
    const value = getProperty(effective(settings), keyPath(key));
    if (value === undefined) checkToolNames(key, null);
    noteOverrides(settings, key);
    if (json) printJson(value ?? null);
    else if (value === undefined) note(`${key} is not set.`);
    else print(asText(value, 2));
    return EXIT.done;
  });
}

export function list({ json }: CommonOptions): Promise<number> {
  return withSettings((settings) => {
    const values = effective(settings);
    noteOverrides(settings);
    if (json) printJson(values);
    for (const [path, value] of json ? [] : walk(values)) {
      if (!isJsonObject(value)) print(`${path.join('.')} = ${asText(value)}`);
    }
    return EXIT.done;
  });
}

function save(key: string, value: unknown, { json }: CommonOptions): Promise<number> {
  return withSettings(async (settings) => {
    // A change may be the very one that mends the file, so it is tried first.
    await settings.change({ [key]: value }).catch((error: unknown) => {
      const { unusable } = settings.read();
      throw unusable ? new Error(`Nothing was saved. ${unusable}`) : error;
    });
    for (const { message } of settings.read().problems) note(message, 'yellow');
    noteOverrides(settings, key);
    if (json) printJson({ status: 'ok', key });
    return EXIT.done;
  });
}

export async function set(key: string, typed: string, options: CommonOptions): Promise<number> {
  checkKey(key);
  const text = typed === '-' ? (await orStandardInput(typed)).trim() : typed;
  // As when the command before the pipe has failed. An empty key would delete the saved one.
  if (typed === '-' && !text) throw new UsageError('Standard input was empty, so nothing was saved.');
  if (text.includes(HIDDEN))
    throw new UsageError(`"${HIDDEN}" only stands for a secret. Leave that key out.`);
  const value = parseSettingValue(key, text);
  checkToolNames(key, value);
  return save(key, value, options);
}

export function unset(key: string, options: CommonOptions): Promise<number> {
  return save(key, null, options);
}

export function path({ json }: CommonOptions): Promise<number> {
  return withSettings((settings) => {
    if (json) printJson({ path: settings.path });
    else print(settings.path);
    return EXIT.done;
  });
}

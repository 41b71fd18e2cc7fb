import { searchView, type Core } from '#main/core.ts';
import { exampleArguments } from '#main/gate/arguments.ts';
import { shownLevel, trustModeOf } from '#main/gate/policy.ts';
import { presetsFor } from '#main/gate/presets.ts';
import type { SettingsView } from '#preload/settings.ts';

export function settingsView({ store: { settings }, gate }: Core, workspace: string): SettingsView {
  const { values, problems } = settings.read();
  const { tools } = values;
  const registered = gate.registry.allIn(workspace);
  const drifts = gate.permissions.pins.review(registered);
  return {
    path: settings.path,
    problems,
    overridden: settings.overriddenKeys,
    theme: values.theme,
    model: values.model,
    providers: Object.entries(values.providers).map(([name, provider]) => ({
      name,
      type: provider.type,
      baseUrl: provider.base_url,
      contextWindow: provider.context_window,
      hasKey: settings.hasSecret(`providers.${name}.api_key`),
    })),
    trustMode: trustModeOf(tools),
    restrictToWorkspace: tools.restrict_to_workspace,
    trustedDirs: tools.trusted_dirs,
    limitResults: tools.limit_results,
    cache: tools.cache,
    toolSearch: tools.enable_tool_search,
    shellSandbox: tools.shell_sandbox,
    shellTimeout: tools.shell_timeout,
    shellAllowlist: tools.shell_allowlist,
    allowHosts: tools.allow_hosts,
    tools: registered.map((tool) => ({
      name: tool.name,
      category: tool.category,
      group: tool.group,
      hint: tool.hint,
      description: tool.description,
      level: shownLevel(tool, tools, drifts.get(tool.name)),
      drift: drifts.get(tool.name),
      defaultLevel: tool.level,
      exampleArgs: exampleArguments(tool),
    })),
    rules: tools.rules,
    search: searchView(tools.web, settings),
    presets: presetsFor(gate.registry.all, tools),
  };
}

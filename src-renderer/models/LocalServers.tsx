import { Server } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LocalServer } from '#preload/settings.ts';
import { saveSettings, useSettings } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { plural } from '#renderer/ui/format.ts';
import { Failure, Loading } from '#renderer/ui/Status.tsx';
import { modelChanges } from './model-name.ts';

/** Model servers on this machine that are not yet among the providers. */
export function LocalServers(): ReactNode {
  const { providers } = useSettings();
  const { value = [], error, loading, reload } = useRequest(() => request('models.findLocal'));

  function add({ name: wanted, baseUrl, models: [first] }: LocalServer): void {
    let name = wanted;
    for (let count = 2; providers.some((other) => other.name === name); count++) name = `${wanted}-${count}`;
    void saveSettings({
      [`providers.${name}.type`]: 'openai-compatible',
      [`providers.${name}.base_url`]: baseUrl,
      ...(first && modelChanges(name, first)),
    });
  }

  if (loading) return <Loading>Looking for model servers on this machine…</Loading>;
  if (error) return <Failure message={error} onRetry={reload} />;
  if (value.length === 0) {
    return (
      <div className="card-row">
        <span className="grow muted">No Ollama, LM Studio, llama.cpp or vLLM server is running here.</span>
        <Button small onClick={reload}>
          Look again
        </Button>
      </div>
    );
  }
  return value
    .filter((server) => providers.every(({ baseUrl }) => baseUrl !== server.baseUrl))
    .map((server) => (
      <div key={server.baseUrl} className="card-row">
        <Server className="accent" />
        <div className="grow">
          <strong>{server.title} is running here</strong>
          <small>
            {server.baseUrl} · {plural(server.models.length, 'model')}
          </small>
        </div>
        <Button look="primary" small onClick={() => add(server)}>
          Use {server.title}
        </Button>
      </div>
    ));
}

import type { ComponentType, ReactNode } from 'react';
import { useRequest } from '#renderer/state/use-request.ts';
import { Failure } from './Status.tsx';

/** A component whose code loads on first use. Under `React.lazy` it would be held back for 300 ms. */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  const loaded: { Component?: ComponentType<Props> } = {};
  async function fill(): Promise<void> {
    loaded.Component = await load();
  }
  return function OnDemand(props: Props): ReactNode {
    const { error, reload } = useRequest(fill);
    if (error) return <Failure message={error} onRetry={reload} />;
    return loaded.Component && <loaded.Component {...props} />;
  };
}

import { useEffect, useEffectEvent, useState } from 'react';
import { messageOf } from './bridge.ts';

export interface Loaded<Value> {
  /** The latest value, which stays while the next is on its way. */
  value?: Value;
  error?: string;
  loading: boolean;
  reload: () => void;
}

/** Runs `load` now, and again whenever `key` changes. A reply that has been overtaken is dropped. */
export function useRequest<Value>(load: () => Promise<Value>, key = ''): Loaded<Value> {
  const [round, setRound] = useState(0);
  const [result, setResult] = useState<{ asked?: string; value?: Value; error?: string }>({});
  const asked = `${round} ${key}`;
  const start = useEffectEvent(load);

  useEffect(() => {
    let wanted = true;
    start().then(
      (value) => wanted && setResult({ asked, value }),
      (error: unknown) => wanted && setResult({ asked, error: messageOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [asked]);

  const loading = result.asked !== asked;
  return {
    value: result.value,
    error: loading ? undefined : result.error,
    loading,
    reload: () => setRound(round + 1),
  };
}

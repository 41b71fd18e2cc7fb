import { useEffect, useState } from 'react';

const GUARD_MS = 400;

/** False for the first moments of each new `shown`, so that input meant for something else answers nothing. */
export function useReady(shown: string): boolean {
  const [seen, setSeen] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSeen(shown), GUARD_MS);
    return () => {
      clearTimeout(timer);
      setSeen(undefined);
    };
  }, [shown]);
  return seen === shown;
}

import { CircleAlert, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApp } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { Button } from '#renderer/ui/Button.tsx';

/** What is wrong in the settings file, for as long as it is. */
export function Problems(): ReactNode {
  const problems = useApp((app) => app.settings.problems);
  if (problems.length === 0) return null;
  const broken = problems.some(({ severity }) => severity === 'error');
  return (
    <div className="banner row" data-broken={broken} role={broken ? 'alert' : 'status'}>
      {broken ? <CircleAlert className="bad" /> : <Info />}
      <div className="grow">
        {problems.map(({ message }) => (
          <p key={message}>{message}</p>
        ))}
      </div>
      <Button small onClick={() => void attempt(request('settings.openFile'))}>
        Mend the file
      </Button>
    </div>
  );
}

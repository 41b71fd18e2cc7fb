import { RefreshCw, ShieldAlert } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { Approval } from '#preload/prompts.ts';
import { previewLines, type Line } from '#renderer/preview/lines.ts';
import { Lines } from '#renderer/preview/Lines.tsx';
import { Literal } from '#renderer/ui/Literal.tsx';
import { describePrompt } from './answers.ts';
import { CommandChips, CommandParts, traitsOf, undoCover } from './CommandFacts.tsx';

/** From the least to the most that is at stake. */
const UNDO: [Approval['undo'], string][] = [
  ['nothing-to-undo', 'changes nothing'],
  ['can-be-undone', 'can be undone'],
  ['cannot-be-undone', 'cannot be undone'],
];

function DiffCounts({ calls }: { calls: Approval[] }): ReactNode {
  const files = calls.flatMap(({ preview }) => (preview?.kind === 'diff' ? preview.files : []));
  if (files.length === 0) return null;
  return (
    <span className="diff-counts">
      <span className="good">+{files.reduce((sum, { added }) => sum + added, 0)}</span>{' '}
      <span className="bad">−{files.reduce((sum, { removed }) => sum + removed, 0)}</span>
    </span>
  );
}

function titleOf(call: Approval): string {
  if (call.preview?.kind !== 'command') return describePrompt(call);
  return `${call.action.verb} a command · ${traitsOf(call.preview).join(' · ')}`;
}

function linesOf(calls: Approval[]): Line[] {
  const { redefined, preview } = calls[0] ?? {};
  if (redefined) {
    return [
      { kind: 'title', text: 'How the tool has changed' },
      ...previewLines({ kind: 'diff', files: [redefined] }),
      { kind: 'title', text: 'This call' },
      ...previewLines(preview),
    ];
  }
  if (calls.length === 1) return previewLines(calls[0]?.preview);
  return calls.flatMap((call) => [
    { kind: 'title', text: titleOf(call) } as const,
    ...previewLines(call.preview),
  ]);
}

/** What will happen, why Sluice asks, and whether it can be undone. `children` go in the top corner. */
export function StripBody({
  first,
  calls,
  children,
}: {
  first: Approval;
  calls: Approval[];
  children: ReactNode;
}): ReactNode {
  const lines = useMemo(() => linesOf(calls), [calls]);
  const reasons = [...new Set(calls.map(({ reason }) => reason.replace(/\.$/, '')))];
  const command = calls.length === 1 && first.preview?.kind === 'command' ? first.preview : undefined;
  const undo = UNDO.findLast(([kind]) => calls.some((call) => call.undo === kind))?.[1];
  const outlook = first.wording?.outlook ?? (command ? undoCover(command) : undo);
  return (
    <>
      <div className="strip-head">
        <div className="row">
          {command ? (
            <>
              <h2 className="grow">{first.action.verb} a command</h2>
              <CommandChips command={command} />
            </>
          ) : (
            <h2 className="grow">
              {calls.length > 1 ? `${calls.length} calls to` : first.action.verb}{' '}
              <code>
                <Literal>{calls.length > 1 ? first.tool : (first.action.subject ?? '')}</Literal>
              </code>{' '}
              <DiffCounts calls={calls} />
            </h2>
          )}
          {children}
        </div>
        <p className={first.guarded ? undefined : 'muted'}>
          {first.guarded && <ShieldAlert />}
          <Literal>{[...reasons, outlook].join(' · ')}</Literal>
        </p>
        {calls.some(({ replanned }) => replanned) && (
          <p>
            <RefreshCw />
            This changed after you were last asked, so here is a fresh preview.
          </p>
        )}
      </div>
      <Lines key={`${first.id} ${calls.length > 1}`} label="Preview" lines={lines} />
      {command && <CommandParts command={command} />}
    </>
  );
}

import { Layers } from 'lucide-react';
import { useId, useMemo, useState, type ReactNode } from 'react';
import type { Approval, ApprovalAnswer } from '#preload/prompts.ts';
import { Button, Key, type ButtonProps } from '#renderer/ui/Button.tsx';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Menu } from '#renderer/ui/Menu.tsx';
import { answerAll, likeCalls } from './answers.ts';
import { DryRunResult } from './DryRunResult.tsx';
import type { StripAction } from './keys.ts';
import { NoteForm } from './NoteForm.tsx';
import { ScopeItems } from './ScopeItems.tsx';
import { StripBody } from './StripBody.tsx';
import { useDryRun } from './use-dry-run.ts';
import { useReady } from './use-ready.ts';
import { useStripFocus } from './use-strip-focus.ts';
import { useStripKeys } from './use-strip-keys.ts';

function KeyButton({ keyName, children, ...rest }: ButtonProps & { keyName: string }): ReactNode {
  return (
    <Button aria-keyshortcuts={keyName} {...rest}>
      <Key>{keyName}</Key>
      <span className="truncate">{children}</span>
    </Button>
  );
}

export function Strip({ first, queue }: { first: Approval; queue: Approval[] }): ReactNode {
  const savesId = useId();
  // Both name the prompt that they were opened for, so neither outlives it.
  const [togetherFor, setTogetherFor] = useState<string>();
  const [opened, setOpened] = useState<{ id: string; panel: 'scope' | 'note' }>();
  const panel = opened?.id === first.id ? opened.panel : undefined;

  const alike = useMemo(() => likeCalls(first, queue), [first, queue]);
  const together = togetherFor === first.id && alike.length > 1;
  const calls = useMemo(() => (together ? alike : [first]), [together, alike, first]);
  const shown = calls.map(({ id }) => id).join();
  const all = together ? ` (all ${calls.length})` : '';
  const [grant] = first.grants;
  const { allow, cancel } = first.wording ?? {};
  const canDryRun = first.canDryRun && !together;
  const dryRun = useDryRun(first.id);

  const ready = useReady(shown);
  const { region, take, isBorrowed } = useStripFocus(first.id);

  function answer(given: ApprovalAnswer): void {
    if (!ready) return;
    // Off the button, so that a second Enter or Space does not answer the next call.
    if (region.current?.contains(document.activeElement)) take();
    // One grant is saved; the gate then releases the other calls that it covers.
    answerAll(given.choice === 'always' ? [first] : calls, given);
  }

  function act(action: StripAction): void {
    if (action === 'once' || action === 'cancel') answer({ choice: action });
    else if (action === 'always') {
      if (grant) answer({ choice: 'always', scope: grant.scope });
    } else if (action === 'dry-run') {
      if (ready) dryRun.start();
    } else if (ready && (grant || action === 'note')) setOpened({ id: first.id, panel: action });
  }

  useStripKeys({ shown, ready, canDryRun, isBorrowed, act });

  return (
    <section ref={region} className="prompt strip" aria-label="Approval" tabIndex={-1}>
      <StripBody first={first} calls={calls}>
        {alike.length > 1 && (
          <Button
            look="quiet"
            small
            icon={Layers}
            onClick={() => setTogetherFor(together ? undefined : first.id)}
          >
            {together ? 'Review one by one' : `Review ${alike.length} together`}
          </Button>
        )}
        {queue.length > 1 && (
          <span className="chip waiting">
            {calls.length} of {queue.length}
          </span>
        )}
      </StripBody>
      {canDryRun && dryRun.state && <DryRunResult state={dryRun.state} />}
      <div className="strip-foot">
        <div className="strip-actions">
          <KeyButton keyName="1" look="primary" aria-disabled={!ready} onClick={() => act('once')}>
            Allow once{allow ? `: ${allow}` : all}
          </KeyButton>
          <KeyButton
            keyName="2"
            className="always"
            aria-describedby={savesId}
            disabled={!grant}
            aria-disabled={!ready}
            onClick={() => act('always')}
          >
            <Literal>{grant?.label ?? 'Always'}</Literal>
          </KeyButton>
          <KeyButton keyName="3" aria-disabled={!ready} onClick={() => act('cancel')}>
            Cancel{cancel ? `: ${cancel}` : all}
          </KeyButton>
          {canDryRun && (
            <KeyButton
              keyName="D"
              className="try"
              title="Run it on a throw-away copy, with no network, and show what would change"
              aria-disabled={!ready || dryRun.state?.status === 'running'}
              onClick={() => act('dry-run')}
            >
              Dry run
            </KeyButton>
          )}
        </div>
        <small id={savesId}>
          <Literal>
            {grant ? `Always: ${grant.saves}` : 'Nothing can be saved for this call: it asks every time.'}
          </Literal>
        </small>
        <div className="strip-more">
          <Menu
            side="top"
            align="end"
            open={panel === 'scope'}
            onOpenChange={(open) => (open ? act('scope') : setOpened(undefined))}
            onClosed={() => document.activeElement === document.body && take()}
            trigger={
              <KeyButton keyName="4" look="quiet" small disabled={!grant} aria-disabled={!ready}>
                Other scope
              </KeyButton>
            }
          >
            <ScopeItems grants={first.grants} onPick={(scope) => answer({ choice: 'always', scope })} />
          </Menu>
          <KeyButton keyName="N" look="quiet" small aria-disabled={!ready} onClick={() => act('note')}>
            Decline with a note
          </KeyButton>
        </div>
        {panel === 'note' && (
          <NoteForm
            ready={ready}
            onSend={(note) => answer({ choice: 'cancel', note })}
            onClose={() => {
              take();
              setOpened(undefined);
            }}
          />
        )}
      </div>
    </section>
  );
}

import { useEffect, useState, type ReactNode } from 'react';
import { Virtualizer } from 'virtua';
import { useStore } from 'zustand';
import type { ActivityFilter } from '#preload/activity.ts';
import { request } from '#renderer/state/bridge.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { Failure, Loading } from '#renderer/ui/Status.tsx';
import { CallRecord } from './CallRecord.tsx';
import { createFeed } from './feed.ts';

/** Polled, because the command line writes to the record too. */
const POLL_MS = 300;

function useRecordVersion(): string {
  const [version, setVersion] = useState('');
  useEffect(() => {
    const timer = setInterval(() => void request('activity.version').then(setVersion, () => {}), POLL_MS);
    return () => clearInterval(timer);
  }, []);
  return version;
}

/** The last row. It is rendered only near the screen, and then fetches what follows. */
function More({ load }: { load: () => Promise<void> }): ReactNode {
  const { error, reload } = useRequest(load);
  return error ? <Failure message={error} onRetry={reload} /> : <Loading>Reading the record…</Loading>;
}

/** Reads `filter` once: give it a new key for a new one. */
export function Calls({ filter, empty }: { filter: ActivityFilter; empty: ReactNode }): ReactNode {
  const [feed] = useState(() => createFeed((range) => request('activity.page', { filter, ...range })));
  const { rows, settled, next, grewUpwards, more, refresh } = useStore(feed);
  const { error, reload } = useRequest(refresh, useRecordVersion());
  const [expanded, setExpanded] = useState<Record<string, boolean>>({});
  const [scrolled, setScrolled] = useState(false);
  const complete = settled !== undefined && next === undefined;

  return (
    <>
      {error && <Failure message={error} onRetry={reload} />}
      {complete && rows.length === 0 ? (
        empty
      ) : (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so the keyboard must reach it
        <section className="activity-calls" aria-label="Calls" tabIndex={0}>
          <Virtualizer
            data={complete ? rows : [...rows, undefined]}
            itemSize={53}
            // New calls must not move what the user has scrolled to.
            shift={grewUpwards && scrolled}
            onScroll={(offset) => setScrolled(offset > 0)}
          >
            {(row) =>
              row ? (
                <CallRecord
                  key={row.id}
                  row={row}
                  withWorkspace={!filter.workspace}
                  open={expanded[row.id] ?? false}
                  onToggle={() => setExpanded({ ...expanded, [row.id]: !expanded[row.id] })}
                />
              ) : (
                <More key={`more ${next}`} load={more} />
              )
            }
          </Virtualizer>
        </section>
      )}
    </>
  );
}

// The fuzzy search for files that quick open and mentions share.
import './matches.css';
import { useEffect, useState, type ReactNode } from 'react';
import type { FileMatch } from '#preload/files.ts';
import { messageOf, request } from '#renderer/state/bridge.ts';
import { Literal } from '#renderer/ui/Literal.tsx';

const MAX_QUERY = 256;

interface Found {
  query: string;
  matches: FileMatch[];
  error?: string;
}

/** One search at a time, and then the latest query: typing faster than the search builds up no queue. */
export function useFileMatches(query: string): Partial<Found> & { fresh: boolean } {
  const [found, setFound] = useState<Found>();
  const [asked, setAsked] = useState(query);
  if (found?.query === asked && asked !== query) setAsked(query);

  useEffect(() => {
    request('files.find', { query: asked.slice(0, MAX_QUERY) }).then(
      (matches) => setFound({ query: asked, matches }),
      (error: unknown) => setFound({ query: asked, matches: [], error: messageOf(error) }),
    );
  }, [asked]);
  return { ...found, fresh: found?.query === query };
}

function marked({ path, indexes }: FileMatch, from: number, to: number): ReactNode {
  const hits = new Set(indexes);
  const pieces: ReactNode[] = [];
  for (let start = from, end = from + 1; end <= to; end += 1) {
    if (end < to && hits.has(end) === hits.has(start)) continue;
    const text = <Literal key={start}>{path.slice(start, end)}</Literal>;
    pieces.push(hits.has(start) ? <mark key={start}>{text}</mark> : text);
    start = end;
  }
  return pieces;
}

/** The name, then its folder. */
export function MatchedPath({ match }: { match: FileMatch }): ReactNode {
  const slash = match.path.lastIndexOf('/');
  return (
    <span className="matched-path grow truncate">
      {marked(match, slash + 1, match.path.length)} <span className="muted">{marked(match, 0, slash)}</span>
    </span>
  );
}

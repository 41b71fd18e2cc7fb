// Markdown becomes React elements, never HTML, so nothing that a model writes can turn into markup.
import './markdown.css';
import type { MarkedToken, Token, Tokens } from 'marked';
import { Fragment, createElement, memo, useEffect, useMemo, useState, type ReactNode } from 'react';
import { ErrorBoundary } from '#renderer/ui/ErrorBoundary.tsx';
import { createBlockLexer } from './blocks.ts';
import { CodeBlock } from './CodeBlock.tsx';
import { CodeSpan, InLink } from './FileLink.tsx';
import { Link } from './Link.tsx';

/** The lexer leaves named references such as `&amp;` for a browser to read. */
function decodeEntities(text: string): string {
  return text.replace(
    /&[a-z][a-z\d]*;/gi,
    (name) => new DOMParser().parseFromString(name, 'text/html').body.textContent,
  );
}

function renderAll(tokens: Token[]): ReactNode {
  return tokens.map((token, index) => <Fragment key={index}>{render(token as MarkedToken)}</Fragment>);
}

function renderRow(cells: Tokens.TableCell[]): ReactNode {
  return cells.map(({ header, align, tokens }, key) =>
    createElement(header ? 'th' : 'td', { key, style: { textAlign: align ?? 'start' } }, renderAll(tokens)),
  );
}

function render(token: MarkedToken): ReactNode {
  switch (token.type) {
    case 'space':
    case 'def':
      return null;
    case 'text':
      return token.tokens ? renderAll(token.tokens) : decodeEntities(token.text);
    case 'escape':
      return token.text;
    case 'html':
      if (/^<br\s*\/?>$/i.test(token.text)) return <br />;
      return token.block ? <p className="verbatim">{token.text.trimEnd()}</p> : token.text;
    case 'paragraph':
      return <p>{renderAll(token.tokens)}</p>;
    case 'heading':
      // The window's own title is the only first-level heading.
      return createElement(token.depth <= 2 ? 'h2' : 'h3', null, renderAll(token.tokens));
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return createElement(token.type, null, renderAll(token.tokens));
    case 'br':
    case 'hr':
      return createElement(token.type);
    case 'codespan':
      return <CodeSpan text={token.text} />;
    case 'code':
      return <CodeBlock code={token.text} language={token.lang?.split(/\s/)[0] ?? ''} />;
    case 'link':
      return (
        <Link href={token.href} text={token.text}>
          <InLink value>{renderAll(token.tokens)}</InLink>
        </Link>
      );
    case 'image':
      // Loading it would tell its host whatever the model put in the address.
      return (
        <Link href={token.href} text="">
          {token.text ? `Image: ${token.text}` : 'Image'}
        </Link>
      );
    case 'list':
      return token.ordered ? (
        <ol start={Number(token.start)}>{renderAll(token.items)}</ol>
      ) : (
        <ul>{renderAll(token.items)}</ul>
      );
    case 'list_item':
      return <li className={token.task ? 'task' : undefined}>{renderAll(token.tokens)}</li>;
    case 'checkbox':
      return <input type="checkbox" aria-label="Done" checked={token.checked} disabled />;
    case 'table':
      return (
        <table>
          <thead>
            <tr>{renderRow(token.header)}</tr>
          </thead>
          <tbody>
            {token.rows.map((cells, index) => (
              <tr key={index}>{renderRow(cells)}</tr>
            ))}
          </tbody>
        </table>
      );
  }
}

const Block = memo(({ token }: { token: Token }) => render(token as MarkedToken));

const BLOCKS_PER_TASK = 100;

function Blocks({ text }: { text: string }): ReactNode {
  const [lex] = useState(createBlockLexer);
  const blocks = useMemo(() => lex(text), [lex, text]);
  // A long reply mounts a part at a time, while a blank of about the right height stands in for the rest.
  const [limit, setLimit] = useState(BLOCKS_PER_TASK);
  const rest = blocks
    .slice(limit)
    .map(({ raw }) => raw)
    .join('');
  const unfinished = blocks.length > limit;
  useEffect(() => {
    if (!unfinished) return undefined;
    const timer = setTimeout(() => setLimit(limit + BLOCKS_PER_TASK));
    return () => clearTimeout(timer);
  }, [unfinished, limit]);
  return (
    <>
      {blocks.slice(0, limit).map((token, index) => (
        <Block key={index} token={token} />
      ))}
      {unfinished && <div style={{ height: `${rest.split('\n').length * 0.8}lh` }} />}
    </>
  );
}

export function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      {/* Nesting thousands deep overflows the lexer's stack. */}
      <ErrorBoundary fallback={() => <p className="verbatim">{text}</p>}>
        <Blocks text={text} />
      </ErrorBoundary>
    </div>
  );
}

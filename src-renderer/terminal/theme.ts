import type { ITheme } from '@xterm/xterm';

const TOKENS = {
  background: 'ground',
  foreground: 'text',
  cursor: 'accent',
  cursorAccent: 'ground',
  selectionBackground: 'line-strong',
  selectionInactiveBackground: 'selected',
  scrollbarSliderBackground: 'line-strong',
  black: 'terminal-black',
  brightBlack: 'muted',
  white: 'terminal-white',
  brightWhite: 'terminal-white',
  red: 'bad',
  brightRed: 'bad',
  green: 'good',
  brightGreen: 'good',
  yellow: 'terminal-yellow',
  brightYellow: 'terminal-yellow',
  blue: 'syntax-name',
  brightBlue: 'syntax-name',
  magenta: 'syntax-keyword',
  brightMagenta: 'syntax-keyword',
  cyan: 'accent',
  brightCyan: 'accent',
} satisfies Partial<Record<keyof ITheme, string>>;

/** A token holds both themes' colours, and only an element can tell which is in force. */
export function currentTheme(): ITheme {
  const probe = document.body.appendChild(document.createElement('span'));
  const colours = Object.entries(TOKENS).map(([name, token]) => {
    probe.style.color = `var(--${token})`;
    return [name, getComputedStyle(probe).color];
  });
  probe.remove();
  return Object.fromEntries(colours) as ITheme;
}

import type { ReactNode } from 'react';

/** A gate raised over running water. */
export function Logo(): ReactNode {
  return (
    <svg
      className="logo"
      viewBox="0 0 40 40"
      fill="none"
      stroke="currentColor"
      strokeWidth="2.2"
      strokeLinecap="round"
      strokeLinejoin="round"
      aria-hidden
    >
      <path d="M8 23V5M32 23V5" />
      <rect x="12.5" y="6" width="15" height="12" rx="1.5" fill="currentColor" />
      <path d="M4 28q4-3 8 0t8 0 8 0 8 0M4 34q4-3 8 0t8 0 8 0 8 0" />
    </svg>
  );
}

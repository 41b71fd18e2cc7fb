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
      <path d="M9 22V6M31 22V6M9 10h22v8H9" />
      <path d="M4 28q4-3 8 0t8 0 8 0 8 0M4 34q4-3 8 0t8 0 8 0 8 0" />
    </svg>
  );
}

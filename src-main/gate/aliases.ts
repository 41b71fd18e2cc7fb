// Names as providers accept them. Permissions, rules and records use the real ones.
import { hash } from 'node:crypto';

const MAX_LENGTH = 64;
const DIGEST_LENGTH = 10;
const PORTABLE_TOOL = /^[A-Za-z_][\w-]{0,63}$/;
const PORTABLE_ARGUMENT = /^[\w.-]{1,64}$/;
const ENDS_IN_DIGEST = /_[\da-f]{10}$/;

/**
 * Depends on nothing but the name, so it holds as other tools come and go. A name that only looks like an
 * alias gets one too, or it could be chosen to match another's.
 */
function alias(name: string, portable: RegExp): string {
  if (portable.test(name) && !ENDS_IN_DIGEST.test(name)) return name;
  const plain = name.replace(/[^\w-]/g, '_').replace(/^(?=[\d-])/, '_');
  const room = MAX_LENGTH - DIGEST_LENGTH - 1;
  // The end of a long name says what the tool does, so the middle gives way.
  const stem = plain.length > room ? `${plain.slice(0, 16)}-${plain.slice(17 - room)}` : plain;
  return `${stem}_${hash('sha256', name).slice(0, DIGEST_LENGTH)}`;
}

export const toolAlias = (name: string): string => alias(name, PORTABLE_TOOL);

export const argumentAlias = (name: string): string => alias(name, PORTABLE_ARGUMENT);

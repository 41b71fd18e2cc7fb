// Files that deserve a question at any level. Matched against folded paths, so all in lower case.
import { withSlashes } from '#main/workspace/paths.ts';
import type { PathEffect } from './effects.ts';
import { namesOf } from './rules.ts';

/** Each pattern stands for whole names at the end of a path. */
const endingIn = (...patterns: RegExp[]): RegExp =>
  new RegExp(`/(${patterns.map((pattern) => pattern.source).join('|')})$`, 's');

const RUNS_LATER = endingIn(
  /\.(git|husky|githooks|ssh)(\/.*)?/,
  /\.gitconfig|\.gitmodules|\.pre-commit-config\.ya?ml|\.?lefthook(-local)?\.ya?ml/,
  /\.mcp\.json|\.envrc|\.npmrc|\.yarnrc(\.yml)?/,
  /\.(vscode|cursor|zed|claude)\/(tasks|launch|mcp|hooks|settings(\.local)?)\.json/,
  /\.(bashrc|bash_(profile|login|logout|aliases)|profile|z(shrc|shenv|profile|login|logout)|t?cshrc|kshrc|xprofile)/,
  /(microsoft\.\w+_)?profile\.ps1/,
  /(\.config\/(git|fish|autostart|systemd)|library\/launch(agents|daemons)|start menu\/programs\/startup)(\/.*)?/,
);

const SECRET = endingIn(
  /\.env([.-][^/]*)?|[^/]+\.env|\.envrc|\.dev\.vars/,
  /id_(rsa|dsa|ecdsa|ed25519)[^/.]*(\.(bak|old))?|[^/]*\.(pem|key|p8|p12|pfx|ppk|jks|keystore)/,
  /[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials|credentials\.(json|toml)/,
  /\.(ssh|gnupg)\/.+|\.aws\/credentials|\.docker\/config\.json|\.kube\/config|\.config\/gh\/hosts\.yml/,
  /proc\/\d+\/(task\/\d+\/)?(environ|mem)/,
);

const NOT_SECRET = endingIn(
  /[^/]*\.(example|sample|template|dist|pub)|(example|sample|template)\.env|\.env\.d\.ts/,
  /\.ssh\/(known_hosts|config)/,
);

/** Between them these match every path that `runsLater` or `isLikelySecret` could be true of. */
export const PROTECTED_NAMES = [RUNS_LATER, SECRET];

/** Writing it makes code run later, or changes what some tool permits. */
export function runsLater(effect: PathEffect): boolean {
  return namesOf(effect).some((name) => RUNS_LATER.test(withSlashes(name)));
}

export function isLikelySecret(effect: PathEffect): boolean {
  if (effect.type === 'folder') return false;
  return namesOf(effect)
    .map(withSlashes)
    .some((name) => SECRET.test(name) && !NOT_SECRET.test(name));
}

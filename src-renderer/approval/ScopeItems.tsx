import type { ReactNode } from 'react';
import type { GrantOffer, GrantScope } from '#preload/prompts.ts';
import { Literal } from '#renderer/ui/Literal.tsx';
import { MenuItem } from '#renderer/ui/Menu.tsx';

/** Narrowest first, so that a hasty Enter grants the least. */
const SCOPES: [GrantScope, string][] = [
  ['chat', 'This chat'],
  ['target', 'This path, command or host'],
  ['workspace', 'This workspace'],
  ['everywhere', 'Everywhere'],
];

export function ScopeItems({
  grants,
  onPick,
}: {
  grants: GrantOffer[];
  onPick: (scope: GrantScope) => void;
}): ReactNode {
  return SCOPES.map(([scope, label]) => {
    const grant = grants.find((offer) => offer.scope === scope);
    return (
      grant && (
        <MenuItem key={scope} hint={<Literal>{grant.saves}</Literal>} onSelect={() => onPick(scope)}>
          {label}
        </MenuItem>
      )
    );
  });
}

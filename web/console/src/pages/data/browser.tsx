// What the browsers of kinds and of tables share.

import { useRef } from 'preact/hooks';
import { go, type Params } from '../../lib/route';
import { Icon } from '../../ui/icon';

export const PAGE_SIZE = 50;

export interface BrowserProps {
  params: Params;
  /** Counts the console's writes, so that what is shown is loaded again. */
  changes: number;
  onChanged(): void;
}

/** Cursors only go forwards, so the way back is remembered. A shared address has none. */
export function Pager({ after, next, note }: { after?: string; next?: string; note: string }) {
  const before = useRef(new Map<string | undefined, string | undefined>()).current;
  if (next) before.set(next, after);
  const button = (label: string, enabled: boolean, to?: string) => (
    <button
      type="button"
      class="small"
      aria-disabled={!enabled}
      onClick={() => enabled && go({ after: to })}
    >
      {label}
    </button>
  );
  return (
    <footer class="row">
      <span class="muted grow">{note}</span>
      {button('First', after !== undefined)}
      {button('Previous', before.has(after), before.get(after))}
      {button('Next', next !== undefined, next)}
    </footer>
  );
}

export function NewButton({
  what,
  primary,
}: {
  what: 'entity' | 'item' | 'table';
  primary?: true;
}) {
  return (
    <button type="button" class={primary && 'primary'} onClick={() => go({ new: what })}>
      <Icon name="plus" />
      New {what}
    </button>
  );
}

// What the browsers of kinds and of tables share.

import { go, hrefWith, type Params } from '../../lib/route';
import { Icon } from '../../ui/icon';

export const PAGE_SIZE = 50;

/** The changes to the address that go with any change of what is listed. */
export const FIRST_PAGE: Params = { after: undefined, page: undefined, fresh: undefined };

/** Puts the record with this key at the top of the list, wherever it belongs. */
export function showingFresh(key: unknown): Params {
  return { ...FIRST_PAGE, find: undefined, fresh: JSON.stringify(key) };
}

/** Cursors only go forwards, so the tab remembers the way back. A shared address has none. */
export function Pager({ params, next, note }: { params: Params; next?: string; note: string }) {
  const page = params.after ? Number(params.page) || undefined : 1;
  const pageAt = (after: string | undefined, step: number): Params => ({
    ...FIRST_PAGE,
    after,
    page: after && page ? String(page + step) : undefined,
  });
  const before = page === 2 ? '' : sessionStorage.getItem(hrefWith(pageAt(params.after, 0)));
  const forwards = () => {
    sessionStorage.setItem(hrefWith(pageAt(next, 1)), params.after ?? '');
    go(pageAt(next, 1));
  };
  const button = (label: string, enabled: boolean, move: () => void) => (
    <button type="button" class="small" aria-disabled={!enabled} onClick={() => enabled && move()}>
      {label}
    </button>
  );
  return (
    <footer class="row">
      <span class="muted grow">{note}</span>
      {page && <span class="muted">Page {page}</span>}
      {button('First', !!params.after, () => go(FIRST_PAGE))}
      {button('Previous', before !== null, () => go(pageAt(before ?? '', -1)))}
      {button('Next', next !== undefined, forwards)}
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

import { useRef } from 'preact/hooks';
import { distinct } from '../../lib/format';
import { go, hrefWith, type Params } from '../../lib/route';
import { Icon } from '../../ui/icon';
import { SortHeader } from '../../ui/inputs';
import { Empty, useFirst } from '../../ui/layout';
import type { Draft } from '../../values/draft';
import { Preview } from '../../values/preview';

export const PAGE_SIZE = 50;

export interface Row {
  /** What the row is called, and where it opens. */
  link?: { text: string; href: string };
  values: Draft[];
}

export interface BrowserProps {
  params: Params;
  /** Counts the console's writes, so that what is shown is loaded again. */
  changes: number;
  onChanged(): void;
}

function columnsOf(rows: Row[]): string[] {
  return distinct(rows.flatMap((row) => row.values.map((value) => value.name))).sort();
}

export function Grid(props: {
  rows: Row[];
  keyTitle?: string;
  /** Columns that the link shows already. */
  omitted?: string[];
  /** Makes the columns sortable. */
  sorting?: Params;
}) {
  const { rows, keyTitle = 'Key', omitted = [], sorting } = props;
  const names = columnsOf(rows).filter((name) => !omitted.includes(name));
  const [columns, more] = useFirst(names, 40);
  if (rows.length === 0) return <Empty title="Nothing found" />;
  const linked = rows.some((row) => row.link);
  const header = (name: string) => {
    if (!sorting) return <th key={name}>{name}</th>;
    const direction = sorting.desc ? 'descending' : 'ascending';
    const order = sorting.sort === name ? direction : undefined;
    const next = {
      sort: order === 'descending' ? undefined : name,
      desc: order === 'ascending' ? 'true' : undefined,
      after: undefined,
    };
    return <SortHeader key={name} label={name} order={order} href={hrefWith(next)} />;
  };
  return (
    <div class="scroll records">
      <table class="grid">
        <thead>
          <tr>
            {linked && <th>{keyTitle}</th>}
            {columns.map(header)}
            {more && <td>{more}</td>}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ link, values }, at) => {
            const byName = new Map(values.map((value) => [value.name, value]));
            return (
              <tr key={at}>
                {linked && (
                  <th scope="row" title={link?.text}>
                    <a href={link?.href}>{link?.text}</a>
                  </th>
                )}
                {columns.map((name) => {
                  const value = byName.get(name);
                  return <td key={name}>{value && <Preview draft={value} />}</td>;
                })}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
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

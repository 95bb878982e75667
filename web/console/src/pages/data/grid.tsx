import type { ComponentChildren } from 'preact';
import type { EntityResult } from '../../api/datastore';
import { distinct } from '../../lib/format';
import { hrefWith, type Params } from '../../lib/route';
import { Empty, useFirst } from '../../ui/layout';
import { DataTable, headers, SortHeader } from '../../ui/table';
import { DATASTORE } from '../../values/dialects';
import { type Draft, readMap } from '../../values/draft';
import { keyParams, keyText } from '../../values/keys';
import { Preview } from '../../values/preview';
import { FIRST_PAGE } from './browser';

export interface Row {
  /** What the row is called, and where it opens. */
  link?: { text: string; href: string };
  values: Draft[];
  /** It has just been created. */
  fresh?: boolean;
}

export function withFresh(rows: Row[], fresh?: Row): Row[] {
  if (!fresh) return rows;
  return [{ ...fresh, fresh: true }, ...rows.filter((row) => row.link?.href !== fresh.link?.href)];
}

/** Its link opens the entity over the present view. */
export function entityRow({ entity }: EntityResult): Row {
  const { kind: _, ...address } = keyParams(entity.key);
  return {
    link: { text: keyText(entity.key), href: hrefWith(address) },
    values: readMap(DATASTORE, entity.properties),
  };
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
  /** Stands for no rows. */
  empty?: ComponentChildren;
}) {
  const { rows, keyTitle = 'Key', omitted = [], sorting } = props;
  const names = columnsOf(rows).filter((name) => !omitted.includes(name));
  const [columns, more] = useFirst(names, 40);
  if (rows.length === 0) return props.empty ?? <Empty title="Nothing found" />;
  const linked = rows.some((row) => row.link);
  const header = (name: string) => {
    if (!sorting) return <th key={name}>{name}</th>;
    const direction = sorting.desc ? 'descending' : 'ascending';
    const order = sorting.sort === name ? direction : undefined;
    const next = {
      sort: order === 'descending' ? undefined : name,
      desc: order === 'ascending' ? 'true' : undefined,
      ...FIRST_PAGE,
    };
    return <SortHeader key={name} label={name} order={order} href={hrefWith(next)} />;
  };
  const head = [
    linked && headers([keyTitle]),
    columns.map(header),
    more && <td key="more">{more}</td>,
  ];
  return (
    <DataTable class="grid" frame="records" head={head}>
      {rows.map(({ link, values, fresh }, at) => {
        const byName = new Map(values.map((value) => [value.name, value]));
        return (
          <tr key={at} class={fresh ? 'chosen' : undefined}>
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
    </DataTable>
  );
}

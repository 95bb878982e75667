import { indexText } from '../../api/shapes';
import { counted, greatest, number } from '../../lib/format';
import { selected } from '../../lib/listing';
import { href, hrefWith, type Params } from '../../lib/route';
import { IndexName } from '../../ui/code';
import { Badge, Card, Empty, Meter, useFirst } from '../../ui/layout';
import { ListTools, NoMatch, OrderHeader } from '../../ui/listing';
import { DataTable } from '../../ui/table';
import { INDEXES, type IndexRow } from './listing';

function Marks({ row }: { row: IndexRow }) {
  const { kind } = row.index;
  if (row.missing) {
    return (
      <a href={href('advice', { kind, rule: 'missing-index', q: indexText(row.index) })}>
        <Badge tone="error">missing</Badge>
      </a>
    );
  }
  return (
    <>
      {row.exploding && (
        <a href={hrefWith({ kind, heaviest: `${row.line}`, server: '', key: '' })}>
          <Badge tone="warning">explodes</Badge>
        </a>
      )}
      {row.shapes === 0 && <Badge>not reached</Badge>}
      {row.shapes === 0 && row.in_doubt && <Badge tone="note">may be needed</Badge>}
      {row.kept && <Badge tone="note">kept</Badge>}
    </>
  );
}

export function IndexList(props: { rows: IndexRow[]; file: string; params: Params }) {
  const { rows, file, params } = props;
  const view = { listing: INDEXES, items: rows, params };
  const matching = selected(rows, INDEXES, params);
  const [shown, more] = useFirst(matching, 20);
  const mostUses = greatest(rows, (row) => row.uses);
  const mostEntries = greatest(rows, (row) => row.entries_per_write ?? 0);
  if (rows.length === 0) {
    return (
      <Empty
        icon="indexes"
        title="No composite index is declared"
        about="Built-in indexes need no entry."
      />
    );
  }
  const head = (
    <>
      <OrderHeader {...view} name="index" />
      <OrderHeader {...view} name="line" class="figure minor" />
      {['shapes', 'uses', 'entries'].map((name) => (
        <OrderHeader key={name} {...view} name={name} class="figure" />
      ))}
      <OrderHeader {...view} name="writes" class="figure minor" />
    </>
  );
  const tableRow = (row: IndexRow, position: number) => {
    const { index, entries_per_write: entries, writes } = row;
    const name = indexText(index);
    return (
      <tr key={position} class={name === params.server ? 'chosen' : undefined}>
        <td>
          <span class="chips">
            <a
              class="plain"
              href={hrefWith({ kind: index.kind, server: name, heaviest: '', key: '' })}
            >
              <IndexName index={index} />
            </a>
            <Marks row={row} />
          </span>
        </td>
        <td class="figure muted minor">{row.line ?? '–'}</td>
        <td class="figure">{number(row.shapes)}</td>
        <td class="figure">
          {number(row.uses)}
          <Meter share={row.uses / mostUses} tone={row.missing ? 'error' : 'accent'} />
        </td>
        <td class="figure">
          {entries === undefined ? '–' : number(entries)}
          {entries !== undefined && (
            <Meter share={entries / mostEntries} tone={row.exploding ? 'warning' : 'neutral'} />
          )}
        </td>
        <td class="figure minor">{writes === undefined ? '–' : number(writes)}</td>
      </tr>
    );
  };
  return (
    <Card
      title={counted(matching.length, 'index', 'indexes')}
      sought={params.show === 'list'}
      about={`In ${file}, or missing from it`}
      tools={<ListTools {...view} search="Filter indexes" />}
    >
      {matching.length === 0 ? (
        <NoMatch listing={INDEXES} what="index" />
      ) : (
        <DataTable head={head} more={more}>
          {shown.map(tableRow)}
        </DataTable>
      )}
    </Card>
  );
}

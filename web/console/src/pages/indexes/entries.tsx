import { useEffect, useRef } from 'preact/hooks';
import {
  type CompositeEntries,
  type Entries,
  getEntries,
  type Index,
  type KindEntry,
} from '../../api/control';
import { type Key, runQuery } from '../../api/datastore';
import { bytes, counted, greatest, number, sum } from '../../lib/format';
import { useLoad } from '../../lib/load';
import { go, type Params } from '../../lib/route';
import { columnNames, IndexName } from '../../ui/code';
import { Select } from '../../ui/inputs';
import { Await, Card, Empty, Meter } from '../../ui/layout';
import { DataTable, headers } from '../../ui/table';
import { entityHref, keyFrom, keyParams, keyText } from '../../values/keys';

const ENTRIES_LISTED = 200;
const ENTITIES_OFFERED = 50;

/** The first of the rows that take one value from each column. */
function combinations(columns: string[][]): string[][] {
  const extend = (rows: string[][], values: string[]) =>
    rows.flatMap((row) => values.map((value) => [...row, value])).slice(0, ENTRIES_LISTED);
  return columns.reduce(extend, [[]]);
}

function explodes({ values }: CompositeEntries): boolean {
  return values.filter((column) => column.length > 1).length > 1;
}

function EntryList({ composite, entity }: { composite: CompositeEntries; entity: Key }) {
  const { index, entries, values } = composite;
  if (entries === 0) {
    return <p class="muted">The entity lacks an indexed value for one of the columns.</p>;
  }
  const lineage = entity.path?.map((_, at, path) => keyText({ path: path.slice(0, at + 1) })) ?? [];
  const rows = combinations([...(index.ancestor ? [lineage] : []), ...values]);
  const more = rows.length < entries && (
    <p class="more muted">and {number(entries - rows.length)} more</p>
  );
  return (
    <DataTable class="grid" frame="listing" head={headers(columnNames(index))} more={more}>
      {rows.map((row, at) => (
        <tr key={at}>
          {row.map((value, column) => (
            <td key={column}>{value}</td>
          ))}
        </tr>
      ))}
    </DataTable>
  );
}

function EntryBars(props: { entries: Entries; entity: Key; sought: boolean }) {
  const { entries, entity, sought } = props;
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (sought) element.current?.scrollIntoView({ block: 'nearest' });
  }, [sought]);
  const { properties, composite, limit } = entries;
  const builtIn = sum(properties, (property) => property.values);
  const total = builtIn + sum(composite, (one) => one.entries);
  const most = Math.max(
    builtIn,
    greatest(composite, (one) => one.entries),
  );
  return (
    <div class="entries" ref={element}>
      <p>
        <a href={entityHref(entity)}>{keyText(entity)}</a> has{' '}
        <b>{counted(total, 'entry', 'entries')}</b>. Production refuses an entity with more than{' '}
        {number(limit)}.
      </p>
      <details>
        <summary>
          <span>Built-in indexes</span>
          <Meter share={builtIn / most} tone="neutral" />
          <b>{number(builtIn)}</b>
          <span />
        </summary>
        <p class="chips">
          {properties.map(({ name, values }) => (
            <span key={name} class="chip neutral">
              <code>{name}</code> {number(values)}
            </span>
          ))}
        </p>
      </details>
      {composite.map((one) => (
        <details key={JSON.stringify(one.index)} open={explodes(one)}>
          <summary>
            <IndexName index={one.index} />
            <Meter share={one.entries / most} tone={explodes(one) ? 'warning' : 'accent'} />
            <b>{number(one.entries)}</b>
            <span class="muted">{bytes(one.bytes)}</span>
          </summary>
          <EntryList composite={one} entity={entity} />
        </details>
      ))}
    </div>
  );
}

async function firstKeys(home?: KindEntry): Promise<Key[]> {
  if (!home) return [];
  const projection = [{ property: { name: '__key__' } }];
  const query = { kind: [{ name: home.kind }], projection, limit: ENTITIES_OFFERED };
  const { batch } = await runQuery(home, { query });
  return batch?.entityResults?.map((result) => result.entity.key) ?? [];
}

/** `home` is where to find entities to offer; the address may name any other. */
export function EntityEntries(props: { home?: KindEntry; indexes: Index[]; params: Params }) {
  const { home, indexes, params } = props;
  const keys = useLoad(() => firstKeys(home), [home && { ...home, count: 0 }]);
  const entity = keyFrom(params) ?? keys.data?.[0];
  const entries = useLoad(async () => entity && getEntries(entity), [entity, indexes]);

  const idOf = (key: Key) => JSON.stringify(keyParams(key));
  const offered = entity ? [...(keys.data ?? []), entity] : [];
  const labels = new Map(offered.map((key) => [idOf(key), keyText(key)]));
  const chooser = entity && (
    <Select
      captioned
      label="Entity"
      value={idOf(entity)}
      choices={[...labels]}
      onChange={(id) => go(JSON.parse(id))}
    />
  );
  return (
    <Card
      title="Entries of one entity"
      about="An index has an entry for each combination of its columns' values. Any entity in Data links here."
      tools={chooser}
    >
      {entity ? (
        <Await of={entries}>
          {(data) => data && <EntryBars entries={data} entity={entity} sought={!!params.key} />}
        </Await>
      ) : (
        <Await of={keys}>{() => <Empty title="This kind has no entities" />}</Await>
      )}
    </Card>
  );
}

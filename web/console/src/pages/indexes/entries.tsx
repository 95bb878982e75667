import {
  type CompositeEntries,
  type Entries,
  getEntries,
  getHeaviest,
  type KindEntry,
} from '../../api/control';
import { type Key, keysOf } from '../../api/datastore';
import { columnNames } from '../../api/shapes';
import { bytes, counted, greatest, number, sum } from '../../lib/format';
import { useLoad } from '../../lib/load';
import { go, type Params } from '../../lib/route';
import { IndexName } from '../../ui/code';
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

function EntryBars({ entries, entity }: { entries: Entries; entity: Key }) {
  const { properties, composite, limit } = entries;
  const builtIn = sum(properties, (property) => property.values);
  const total = builtIn + sum(composite, (one) => one.entries);
  const most = Math.max(
    builtIn,
    greatest(composite, (one) => one.entries),
  );
  return (
    <div class="entries">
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

/**
 * `home` is where to find entities to offer. The address may name any other by its `key`, or ask
 * for the `heaviest` in the index at a line.
 */
export function EntityEntries({ home, params }: { home?: KindEntry; params: Params }) {
  const named = keyFrom(params);
  const { heaviest: line } = params;
  const heaviest = useLoad(async () => (line ? getHeaviest(line) : undefined), [line], 'on-write');
  const loaded = useLoad(
    async () => {
      const keys = home ? (await keysOf(home, home.kind, { limit: ENTITIES_OFFERED })).keys : [];
      const entity = named ?? (line ? heaviest.data : keys[0]);
      return { keys, entity, entries: entity && (await getEntries(entity)) };
    },
    [home && { ...home, count: 0 }, named, line, heaviest.data],
    'live',
  );
  const { keys = [], entity } = loaded.data ?? {};

  const idOf = (key: Key) => JSON.stringify(keyParams(key));
  const labels = new Map(keys.concat(entity ?? []).map((key) => [idOf(key), keyText(key)]));
  const chooser = entity && (
    <Select
      captioned
      label="Entity"
      value={idOf(entity)}
      choices={[...labels]}
      onChange={(id) => go({ ...JSON.parse(id), heaviest: '', server: '' })}
    />
  );
  const none = line ? (
    heaviest.error && (
      <Empty
        title="No stored entity has an entry in that index"
        about="The log remembers the sizes of entities that your tests have since deleted."
      />
    )
  ) : (
    <Empty title="This kind has no entities" />
  );
  return (
    <Card
      title="Entries of one entity"
      about="An index has an entry for each combination of its columns' values. Any entity in Data links here."
      tools={chooser}
      sought={(named || line) && loaded.data && `${entity && keyText(entity)} ${line}`}
    >
      <Await of={loaded}>
        {({ entries }) =>
          entity && entries ? <EntryBars entries={entries} entity={entity} /> : none
        }
      </Await>
    </Card>
  );
}

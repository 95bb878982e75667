import type { Catalogue } from '../../api/control';
import { describeTable, indexesOf, keyNames, type Table } from '../../api/dynamodb';
import { namedServer, type Shape } from '../../api/shapes';
import { bytes, distinct, number, sum } from '../../lib/format';
import { useLoad } from '../../lib/load';
import { href, type Params } from '../../lib/route';
import { Connect } from '../../ui/connect';
import { Select } from '../../ui/inputs';
import { Await, Badge, Card, Meter } from '../../ui/layout';
import { DataTable, headers } from '../../ui/table';
import { indexesHref } from './address';
import { loggedName, presentTable } from './families';
import { AccessPatterns } from './patterns';
import { ServingMap } from './serving-map';
import { KeySpread } from './spread';

/** The cells that describe an index, or with '' the table itself. */
function Definition({ name, table, of }: { name: string; table: Table | null; of: string }) {
  const own = table && { ...table, IndexSizeBytes: table.TableSizeBytes, Projection: null };
  const index = name ? table && indexesOf(table).find((one) => one.IndexName === name) : own;
  if (!index) {
    return (
      <td colSpan={5}>
        <b>{name || of}</b> <Badge>deleted</Badge>
      </td>
    );
  }
  const local = table?.LocalSecondaryIndexes?.some((one) => one.IndexName === name);
  return (
    <>
      <td>
        <a class="chips" href={href('data', { table: of, index: name })}>
          <b>{name || of}</b>
          <Badge>{!name ? 'table' : local ? 'local' : 'global'}</Badge>
        </a>
      </td>
      <td>
        <code>{keyNames(index).join(', ')}</code>
      </td>
      <td class="muted">{index.Projection?.ProjectionType ?? '–'}</td>
      <td class="figure">{number(index.ItemCount)}</td>
      <td class="figure">{bytes(index.IndexSizeBytes)}</td>
    </>
  );
}

// The log outlasts the table and its indexes, which a test often deletes.
function CostTable(props: { name: string; table: Table | null; shapes: Shape[]; chosen?: string }) {
  const { name, table, shapes, chosen } = props;
  const reads = shapes.filter((shape) => !shape.write);
  const writes = shapes.filter((shape) => shape.write);
  const indexes = distinct([
    '',
    ...(table ? indexesOf(table) : []).map((index) => index.IndexName),
    ...shapes.flatMap((shape) => [...shape.charges.keys()]),
  ]);
  const units = (charged: Shape[], index: string) => {
    const amount = sum(charged, (shape) => shape.charges.get(index) ?? 0);
    return (
      <td class="figure">
        {number(amount)}
        <Meter share={amount / sum(charged, (shape) => shape.cost ?? 0)} />
      </td>
    );
  };
  const head = [
    headers(['Index', 'Key', 'Projection']),
    headers(['Items', 'Size', 'Read units', 'Write units'], 'figure'),
  ];
  return (
    <DataTable head={head}>
      {indexes.map((index) => (
        <tr key={index} class={index === chosen ? 'chosen' : undefined}>
          <Definition name={index} table={table} of={name} />
          {units(reads, index)}
          {units(writes, index)}
        </tr>
      ))}
    </DataTable>
  );
}

export function TableIndexes(props: {
  shapes: Shape[];
  tables: Catalogue['tables'];
  params: Params;
}) {
  const { params } = props;
  const present = props.tables.map(({ table }) => table);
  const logged = distinct(props.shapes.map((shape) => shape.subject));
  const names = distinct([...present, ...logged.filter((one) => !presentTable(one, present))]);
  const asked: string | undefined = params.table ?? names[0];
  const existing = asked && presentTable(asked, present);
  const name = existing ?? asked;
  const loaded = useLoad(
    async () => (existing ? describeTable(existing) : null),
    [existing],
    'live',
  );
  if (name === undefined) {
    return (
      <Connect
        icon="indexes"
        title="No tables yet"
        about="Let your app create them, or start Dowser with --tables and a template."
      />
    );
  }
  const subject = loggedName(name, logged);
  const shapes = props.shapes.filter((shape) => shape.subject === subject);
  const indexes = loaded.data ? indexesOf(loaded.data).map((index) => index.IndexName) : [];
  const chooser = (
    <Select
      captioned
      label="Table"
      value={name}
      choices={distinct([...names, name]).map(
        (one) => [one, present.includes(one) ? one : `${one} (deleted)`] as const,
      )}
      onChange={(table) => location.assign(indexesHref('dynamodb', table))}
    />
  );
  return (
    <>
      <Card
        title="Cost per index"
        about={`The capacity units of all logged calls${subject === name ? '' : ` to ${subject}`}.`}
        tools={chooser}
      >
        <Await of={loaded}>
          {(table) => <CostTable name={name} table={table} shapes={shapes} chosen={params.index} />}
        </Await>
      </Card>
      {loaded.data && <KeySpread table={name} indexes={indexes} params={params} />}
      <AccessPatterns table={subject} params={params} />
      <Card
        title="Which index serves which read"
        about="A thicker line is more calls."
        sought={loaded.data !== undefined && params.server}
      >
        <ServingMap
          shapes={shapes.filter((shape) => !shape.write)}
          declared={indexes.map((index) => namedServer(index, 'declared'))}
          chosen={params.server}
        />
      </Card>
    </>
  );
}

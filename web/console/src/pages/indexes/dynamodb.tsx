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
import { ServingMap } from './serving-map';
import { KeySpread } from './spread';

function CostTable({ table, shapes }: { table: Table; shapes: Shape[] }) {
  const reads = shapes.filter((shape) => !shape.write);
  const writes = shapes.filter((shape) => shape.write);
  const own = { ...table, IndexName: '', IndexSizeBytes: table.TableSizeBytes, Projection: null };
  const units = (charged: Shape[], index: string) => {
    const amount = sum(charged, (shape) => shape.charges.get(index) ?? 0);
    return (
      <td class="figure">
        {number(amount)}
        <Meter share={amount / sum(charged, (shape) => shape.cost)} />
      </td>
    );
  };
  const head = [
    headers(['Index', 'Key', 'Projection']),
    headers(['Items', 'Size', 'Read units', 'Write units'], 'figure'),
  ];
  return (
    <DataTable head={head}>
      {[own, ...indexesOf(table)].map((index) => {
        const name = index.IndexName;
        const local = table.LocalSecondaryIndexes?.some((one) => one.IndexName === name);
        return (
          <tr key={name}>
            <td>
              <a class="chips" href={href('data', { table: table.TableName, index: name })}>
                <b>{name || table.TableName}</b>
                <Badge>{!name ? 'table' : local ? 'local' : 'global'}</Badge>
              </a>
            </td>
            <td>
              <code>{keyNames(index).join(', ')}</code>
            </td>
            <td class="muted">{index.Projection?.ProjectionType ?? '–'}</td>
            <td class="figure">{number(index.ItemCount)}</td>
            <td class="figure">{bytes(index.IndexSizeBytes)}</td>
            {units(reads, name)}
            {units(writes, name)}
          </tr>
        );
      })}
    </DataTable>
  );
}

function OneTable(props: { name: string; names: string[]; shapes: Shape[]; index?: string }) {
  const { name, names, shapes } = props;
  const loaded = useLoad(() => describeTable(name), [name], true);
  const indexes = loaded.data ? indexesOf(loaded.data).map((index) => index.IndexName) : [];
  const chooser = (
    <Select
      captioned
      label="Table"
      value={name}
      choices={distinct([...names, name])}
      onChange={(table) => location.assign(indexesHref('dynamodb', table))}
    />
  );
  return (
    <>
      <Card title="Cost per index" about="The capacity units of all logged calls." tools={chooser}>
        <Await of={loaded}>{(table) => <CostTable table={table} shapes={shapes} />}</Await>
      </Card>
      {loaded.data && <KeySpread table={name} indexes={indexes} index={props.index} />}
      <Card title="Which index serves which read" about="A thicker line is more calls.">
        <ServingMap
          shapes={shapes.filter((shape) => !shape.write)}
          declared={indexes.map((index) => namedServer(index, 'declared'))}
        />
      </Card>
    </>
  );
}

export function TableIndexes(props: {
  shapes: Shape[];
  tables: Catalogue['tables'];
  params: Params;
}) {
  const names = props.tables.map(({ table }) => table);
  const name = props.params.table ?? names[0];
  if (name === undefined) {
    return (
      <Connect
        icon="indexes"
        title="No tables yet"
        about="Let your app create them, or start Dowser with --tables and a template."
      />
    );
  }
  const shapes = props.shapes.filter((shape) => shape.subject === name);
  return <OneTable name={name} names={names} shapes={shapes} index={props.params.index} />;
}

import { getShapes, type Shape } from '../../api/shapes';
import { ago, counted, number, sum } from '../../lib/format';
import { useLoad } from '../../lib/load';
import { amend, hrefWith, type Params } from '../../lib/route';
import { QueryText, ServerChip } from '../../ui/code';
import { Connect } from '../../ui/connect';
import { Tabs, TextInput } from '../../ui/inputs';
import { Await, Badge, Card, Empty, Meter, Page, Stats, useFirst } from '../../ui/layout';
import { DataTable, headers, SortHeader } from '../../ui/table';
import { indexesHref } from '../indexes/address';

const ORDERS: [name: string, label: string, amount: (shape: Shape) => number][] = [
  ['count', 'Calls', (shape) => shape.count],
  ['read', 'Returned of read', (shape) => shape.read - (shape.returned ?? shape.read)],
  ['cost', 'Cost', (shape) => shape.cost],
  ['seen', 'Last seen', (shape) => shape.lastSeen],
];

const APIS = [
  ['All', undefined],
  ['Datastore', 'datastore'],
  ['DynamoDB', 'dynamodb'],
] as const;

function isWasteful({ read, returned }: Shape): boolean {
  return returned !== undefined && read >= 10 && read > 4 * returned;
}

function Yield({ shape }: { shape: Shape }) {
  const { read, returned } = shape;
  if (returned === undefined) {
    return <span class="muted">{shape.write ? '–' : `${number(read)} read`}</span>;
  }
  return (
    <>
      {number(returned)} <span class="muted">of {number(read)}</span>
      <Meter share={returned / Math.max(read, 1)} tone={isWasteful(shape) ? 'warning' : 'accent'} />
    </>
  );
}

function ShapeRow({ shape }: { shape: Shape }) {
  return (
    <tr>
      <td>
        <QueryText text={shape.text} />
      </td>
      <td>
        <a class="chips" href={indexesHref(shape.api, shape.subject)}>
          {shape.servers.map((server) => (
            <ServerChip key={server.id} server={server} />
          ))}
          {shape.verdict === 'disputed' && <Badge tone="warning">disputed</Badge>}
          {shape.refused > 0 && <Badge tone="error">{number(shape.refused)} refused</Badge>}
        </a>
      </td>
      <td class="figure">{number(shape.count)}</td>
      <td class="figure">
        <Yield shape={shape} />
      </td>
      <td class="figure">
        {number(shape.cost)}{' '}
        <span class="muted">{shape.cost === 1 ? shape.unit.replace(/s$/, '') : shape.unit}</span>
      </td>
      <td class="figure muted">{shape.lastSeen > 0 ? ago(shape.lastSeen) : 'never'}</td>
    </tr>
  );
}

function ShapeTable({ shapes, sort }: { shapes: Shape[]; sort?: string }) {
  const [order, , amount] = ORDERS.find(([name]) => name === sort) ?? ORDERS[0];
  const sorted = shapes.toSorted((a, b) => amount(b) - amount(a));
  const [shown, more] = useFirst(sorted, 100);
  if (shapes.length === 0) return <Empty title="No shape matches" />;
  const figures = ORDERS.map(([name, label]) => (
    <SortHeader
      key={name}
      class="figure"
      label={label}
      href={hrefWith({ sort: name })}
      order={name === order ? 'descending' : undefined}
    />
  ));
  return (
    <DataTable class="shapes" head={[headers(['Query', 'Served by']), figures]} more={more}>
      {shown.map((shape) => (
        <ShapeRow key={shape.id} shape={shape} />
      ))}
    </DataTable>
  );
}

function Shapes({ shapes, params }: { shapes: Shape[]; params: Params }) {
  const { api, q = '' } = params;
  const matching = shapes.filter(
    (shape) => (!api || shape.api === api) && shape.text.toLowerCase().includes(q.toLowerCase()),
  );
  const tools = (
    <>
      <TextInput search label="Filter shapes" value={q} onChange={(text) => amend({ q: text })} />
      <Tabs
        label="API"
        tabs={APIS.map(([label, name]) => [label, hrefWith({ api: name }), name === api])}
      />
    </>
  );
  return (
    <>
      <Stats
        items={[
          ['Shapes', shapes.length],
          ['Calls', sum(shapes, (shape) => shape.count)],
          ['Lack an index', sum(shapes, (shape) => +(shape.verdict !== 'served')), 'error'],
          ['Discard most of what they read', sum(shapes, (shape) => +isWasteful(shape)), 'warning'],
        ]}
      />
      <Card title={counted(matching.length, 'shape')} tools={tools}>
        <ShapeTable shapes={matching} sort={params.sort} />
      </Card>
    </>
  );
}

export function QueriesPage({ params }: { params: Params }) {
  const loaded = useLoad(getShapes, [], true);
  return (
    <Page
      title="Queries"
      about="The shape of each query that your app has sent, and of each DynamoDB write."
      tools={!loaded.error && <span class="live">Live</span>}
    >
      <Await of={loaded}>
        {(shapes) =>
          shapes.length > 0 ? (
            <Shapes shapes={shapes} params={params} />
          ) : (
            <Connect
              icon="queries"
              title="No queries yet"
              about="They appear here as your app runs, each with the index that serves it."
            />
          )
        }
      </Await>
    </Page>
  );
}

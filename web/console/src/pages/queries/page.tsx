import { getShapes, type Shape } from '../../api/shapes';
import { ago, counted, number, sum } from '../../lib/format';
import { selected } from '../../lib/listing';
import { useLoad } from '../../lib/load';
import type { Params } from '../../lib/route';
import { QueryText, ServerChip } from '../../ui/code';
import { Connect } from '../../ui/connect';
import { Await, Badge, Card, Meter, Page, useFirst } from '../../ui/layout';
import { ListTools, NoMatch, OrderHeader, type Tile, Tiles } from '../../ui/listing';
import { Origins } from '../../ui/origins';
import { DataTable, headers } from '../../ui/table';
import { serverHref } from '../indexes/address';
import { isWasteful, SHAPES } from './listing';

const TILES: Tile[] = [
  ['Shapes', {}],
  ['Lack an index', { verdict: 'lacking' }, 'error'],
  ['Discard most of what they read', { verdict: 'wasteful' }, 'warning'],
  ['Scan', { verdict: 'scan' }, 'warning'],
];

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

function Cost({ shape: { cost, unit } }: { shape: Shape }) {
  if (cost === undefined) return <span class="muted">not logged</span>;
  return (
    <>
      {number(cost)} <span class="muted">{cost === 1 ? unit.replace(/s$/, '') : unit}</span>
    </>
  );
}

function ShapeRow({ shape }: { shape: Shape }) {
  return (
    <tr>
      <td>
        <QueryText text={shape.text} />
        {shape.types.length > 0 && <span class="muted"> of {shape.types.join(', ')}</span>}
        <Origins origins={shape.origins} most={1} />
      </td>
      <td>
        <span class="chips">
          {shape.servers.map((server) => (
            <a key={server.id} href={serverHref(shape, server)}>
              <ServerChip server={server} />
            </a>
          ))}
          {shape.verdict === 'disputed' && <Badge tone="warning">disputed</Badge>}
          {shape.refused > 0 && <Badge tone="error">{number(shape.refused)} refused</Badge>}
        </span>
      </td>
      <td class="figure">{number(shape.count)}</td>
      <td class="figure">
        <Yield shape={shape} />
      </td>
      <td class="figure">
        <Cost shape={shape} />
      </td>
      <td class="figure muted minor">{shape.lastSeen > 0 ? ago(shape.lastSeen) : 'never'}</td>
    </tr>
  );
}

function Shapes({ shapes, params }: { shapes: Shape[]; params: Params }) {
  const view = { listing: SHAPES, items: shapes, params };
  const matching = selected(shapes, SHAPES, params);
  const [shown, more] = useFirst(matching, 40);
  const head = (
    <>
      <OrderHeader {...view} name="query" />
      {headers(['Served by'])}
      {['count', 'read', 'cost'].map((name) => (
        <OrderHeader key={name} {...view} name={name} class="figure" />
      ))}
      <OrderHeader {...view} name="seen" class="figure minor" />
    </>
  );
  const calls = sum(matching, (shape) => shape.count);
  return (
    <>
      <Tiles {...view} tiles={TILES} />
      <Card
        title={counted(matching.length, 'shape')}
        about={counted(calls, 'call')}
        tools={<ListTools {...view} search="Filter shapes" />}
      >
        {matching.length === 0 ? (
          <NoMatch listing={SHAPES} what="shape" />
        ) : (
          <DataTable class="shapes" head={head} more={more}>
            {shown.map((shape) => (
              <ShapeRow key={shape.id} shape={shape} />
            ))}
          </DataTable>
        )}
      </Card>
    </>
  );
}

export function QueriesPage({ params }: { params: Params }) {
  const loaded = useLoad(getShapes, [], 'live');
  return (
    <Page
      title="Queries"
      about="The shape of each query that your app has sent, and of each DynamoDB write."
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

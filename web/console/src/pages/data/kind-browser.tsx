import { keyIn, type Partition, runQuery } from '../../api/datastore';
import { counted } from '../../lib/format';
import { useLoad } from '../../lib/load';
import { go, type Params } from '../../lib/route';
import { IconButton } from '../../ui/icon';
import { Await, Card } from '../../ui/layout';
import { DATASTORE } from '../../values/dialects';
import { keyText } from '../../values/keys';
import { type BrowserProps, NewButton, PAGE_SIZE, Pager } from './browser';
import { FilterBar, FilterChip, filtersFrom } from './filters';
import { entityRow, Grid } from './grid';

const OPERATORS = new Map([
  ['=', 'EQUAL'],
  ['!=', 'NOT_EQUAL'],
  ['<', 'LESS_THAN'],
  ['<=', 'LESS_THAN_OR_EQUAL'],
  ['>', 'GREATER_THAN'],
  ['>=', 'GREATER_THAN_OR_EQUAL'],
]);

async function loadEntities(partition: Partition, kind: string, params: Params) {
  const filter = (name: string, op: string | undefined, value: unknown) => ({
    propertyFilter: { property: { name }, op, value },
  });
  const filters = filtersFrom(params, DATASTORE).map(({ op, value }) =>
    filter(value.name, OPERATORS.get(op), DATASTORE.write(value)),
  );
  if (params.under) {
    const keyValue = keyIn(partition, JSON.parse(params.under));
    filters.push(filter('__key__', 'HAS_ANCESTOR', { keyValue }));
  }
  const direction = params.desc ? 'DESCENDING' : 'ASCENDING';
  const query = {
    kind: params.under ? [] : [{ name: kind }],
    filter: filters.length > 0 ? { compositeFilter: { op: 'AND', filters } } : undefined,
    order: params.sort ? [{ property: { name: params.sort }, direction }] : [],
    startCursor: params.after,
    limit: PAGE_SIZE,
  };
  const { batch } = await runQuery(partition, { query });
  const next = batch?.moreResults === 'NO_MORE_RESULTS' ? undefined : batch?.endCursor;
  return { results: batch?.entityResults ?? [], next };
}

/** With the parameter `under`, it lists an entity's descendants of every kind instead. */
export function KindBrowser(props: BrowserProps & { partition: Partition; kind: string }) {
  const { partition, kind, params, changes } = props;
  const { where, under, sort, desc, after } = params;
  const loaded = useLoad(
    () => loadEntities(partition, kind, params),
    [partition, kind, where, under, sort, desc, after, changes],
  );
  const rows = loaded.latest?.results.map(entityRow) ?? [];
  const tools = (
    <>
      <IconButton icon="refresh" label="Load again" onClick={loaded.reload} />
      <NewButton primary what="entity" />
    </>
  );
  return (
    <Card title={under ? 'An entity and its descendants' : kind} tools={tools}>
      {under ? (
        <div class="filters chips">
          <FilterChip
            text={`under ${keyText({ path: JSON.parse(under) })}`}
            onRemove={() => go({ under: undefined, after: undefined })}
          />
        </div>
      ) : (
        <FilterBar
          dialect={DATASTORE}
          operators={[...OPERATORS.keys()]}
          filters={filtersFrom(params, DATASTORE)}
          samples={rows.flatMap((row) => row.values)}
        />
      )}
      <Await of={{ ...loaded, data: loaded.latest }}>
        {() => <Grid key={after} rows={rows} sorting={under ? undefined : params} />}
      </Await>
      <Pager
        after={after}
        next={loaded.data?.next}
        note={counted(rows.length, 'entity', 'entities')}
      />
    </Card>
  );
}

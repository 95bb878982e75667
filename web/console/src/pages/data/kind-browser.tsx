import { useState } from 'preact/hooks';
import { keyIn, lookup, type Partition } from '../../api/datastore';
import { counted, distinct, listed, number } from '../../lib/format';
import { useLoad } from '../../lib/load';
import { go, type Params } from '../../lib/route';
import { IconButton } from '../../ui/icon';
import { Form, TextInput } from '../../ui/inputs';
import { Await, Card, Empty } from '../../ui/layout';
import { DATASTORE } from '../../values/dialects';
import { type Draft, newDraft, typeNamed } from '../../values/draft';
import { keyText } from '../../values/keys';
import { FIRST_PAGE, NewButton, Pager } from './browser';
import { FilterBar, FilterChip, filtersFrom } from './filters';
import { entityRow, Grid, withFresh } from './grid';
import { OPERATORS, readEntities } from './kind-reader';

const OWN_KEY = newDraft(typeNamed(DATASTORE, 'keyValue'), { name: '__key__' });

function Finder() {
  const [text, setText] = useState('');
  const find = () => {
    go({ ...FIRST_PAGE, find: text.trim(), under: undefined });
    setText('');
  };
  return (
    <Form class="line" onSubmit={find}>
      <TextInput label="ID, name or key" value={text} onChange={setText} />
      <button type="submit">Find</button>
    </Form>
  );
}

/** Says so if the query rests on a property that some of the `samples` do not index. */
function unindexedCaveat(params: Params, samples: Draft[]): string | undefined {
  const asked = [params.sort, ...filtersFrom(params, DATASTORE).map(({ value }) => value.name)];
  const names = samples.filter((one) => one.unindexed && asked.includes(one.name));
  if (names.length === 0) return undefined;
  const text = listed(distinct(names.map(({ name }) => name)));
  return `Datastore cannot sort or filter by ${text} where that is unindexed, and leaves those entities out.`;
}

/** With the parameter `under`, it lists an entity's descendants of every kind instead. */
export function KindBrowser(props: { params: Params; partition: Partition; kind: string }) {
  const { partition, kind, params } = props;
  const { where, under, find, sort, desc, after, fresh } = params;
  const loaded = useLoad(
    async () => ({
      ...(await readEntities(partition, kind, params)),
      created: fresh ? await lookup(keyIn(partition, JSON.parse(fresh))) : undefined,
    }),
    [partition, kind, where, under, find, sort, desc, after, fresh],
    find ? 'on-write' : 'live',
  );
  const { results = [], created, samples = [], searched } = loaded.latest ?? {};
  const rows = withFresh(results.map(entityRow), created && entityRow(created));
  const tools = (
    <>
      <Finder />
      <IconButton icon="refresh" label="Load again" onClick={loaded.reload} />
      <NewButton primary what="entity" />
    </>
  );
  const chip = (text: string, what: string, removal: Params) => (
    <FilterChip text={text} what={what} onRemove={() => go({ ...FIRST_PAGE, ...removal })} />
  );
  const caveat = unindexedCaveat(params, samples);
  const partly =
    searched && `Only the first ${number(searched)} keys were read. Give the whole key.`;
  const sortable = !under && !find;
  const note = [
    counted(rows.length, 'entity', 'entities'),
    sortable && sort && `Those without an indexed ${sort} are left out.`,
    partly,
  ];
  return (
    <Card title={under ? 'An entity and its descendants' : kind} tools={tools}>
      {sortable ? (
        <FilterBar
          dialect={DATASTORE}
          kind={kind}
          operators={[...OPERATORS.keys()]}
          filters={filtersFrom(params, DATASTORE)}
          samples={[OWN_KEY, ...samples, ...rows.flatMap((row) => row.values)]}
        >
          {sort && chip(`by ${sort}${desc ? ', descending' : ''}`, 'sort', { sort: '', desc: '' })}
        </FilterBar>
      ) : (
        <div class="filters chips">
          {under && chip(`under ${keyText({ path: JSON.parse(under) })}`, 'filter', { under: '' })}
          {find && chip(`key ${find}`, 'search for', { find: '' })}
        </div>
      )}
      <Await of={{ ...loaded, data: loaded.latest }}>
        {() => (
          <Grid
            key={after}
            rows={rows}
            sorting={sortable ? params : undefined}
            empty={
              <Empty title={caveat ? 'No indexed value matches' : 'Nothing found'} about={caveat} />
            }
          />
        )}
      </Await>
      <Pager params={params} next={loaded.data?.next} note={note.filter(Boolean).join('. ')} />
    </Card>
  );
}

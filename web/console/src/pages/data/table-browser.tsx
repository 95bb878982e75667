import {
  describeTable,
  dynamodb,
  getItem,
  type Item,
  indexesOf,
  keyNames,
  pick,
  type Table,
} from '../../api/dynamodb';
import { useAction } from '../../lib/action';
import { counted, number } from '../../lib/format';
import { useLoad } from '../../lib/load';
import { go, href, hrefWith, type Params } from '../../lib/route';
import { confirmed } from '../../ui/dialog';
import { IconButton } from '../../ui/icon';
import { Select } from '../../ui/inputs';
import { Await, Card, Empty, Failure } from '../../ui/layout';
import { DYNAMODB } from '../../values/dialects';
import { readMap } from '../../values/draft';
import { FIRST_PAGE, NewButton, Pager } from './browser';
import { FilterBar, filtersFrom } from './filters';
import { Grid, type Row, withFresh } from './grid';
import { ItemSheet, itemText } from './item-sheet';
import { OPERATORS, readItems } from './table-reader';

function itemRow(item: Item, keys: string[]): Row {
  const key = pick(item, keys);
  const link = { text: itemText(key), href: hrefWith({ item: JSON.stringify(key) }) };
  return { link, values: readMap(DYNAMODB, item) };
}

function Items({ table, params }: { table: Table; params: Params }) {
  const { index = '', where, after, fresh } = params;
  const loaded = useLoad(
    async () => ({
      ...(await readItems(table.TableName, params)),
      created: fresh ? await getItem(table.TableName, JSON.parse(fresh)) : undefined,
    }),
    [index, where, after, fresh],
    'live',
  );
  const page = loaded.latest;
  const row = (item: Item) => itemRow(item, page?.keyNames ?? []);
  const rows = withFresh(page?.items.map(row) ?? [], page?.created && row(page.created));
  const indexes = indexesOf(table).map(
    (one) => [one.IndexName, `${one.IndexName} (${keyNames(one).join(', ')})`] as const,
  );
  const action = useAction();
  const drop = async () => {
    const { TableName } = table;
    if (
      !(await confirmed(
        `Delete the table ${TableName}?`,
        'Its items and indexes will be lost.',
        'Delete',
      ))
    )
      return;
    await dynamodb('DeleteTable', { TableName });
    // Otherwise the old catalogue would lead back to this table.
    history.pushState(null, '', href('data'));
    location.reload();
  };
  const tools = (
    <>
      {indexes.length > 0 && (
        <Select
          captioned
          label="Read from"
          value={index}
          choices={[['', 'The table'], ...indexes]}
          onChange={(chosen) => go({ ...FIRST_PAGE, index: chosen })}
        />
      )}
      <IconButton icon="refresh" label="Load again" onClick={loaded.reload} />
      <button type="button" class="danger" onClick={() => action.run(drop)}>
        Delete table
      </button>
      <NewButton primary what="item" />
    </>
  );
  const how = page && (where ? `, by a ${page.operation} that read ${number(page.read)}` : '');
  return (
    <Card title={table.TableName} tools={tools}>
      <Failure of={action} />
      <FilterBar
        dialect={DYNAMODB}
        operators={OPERATORS}
        filters={filtersFrom(params, DYNAMODB)}
        samples={rows.flatMap((row) => row.values)}
      />
      <Await of={{ ...loaded, data: page }}>
        {({ keyNames: keys, read, next }) => (
          <Grid
            key={after}
            rows={rows}
            keyTitle={keys.join(' / ')}
            omitted={keys}
            empty={
              next && (
                <Empty
                  title={`No match among these ${number(read)} items`}
                  about="Next reads on."
                />
              )
            }
          />
        )}
      </Await>
      <Pager
        params={params}
        next={loaded.data?.next}
        note={counted(rows.length, 'item') + (how ?? '')}
      />
    </Card>
  );
}

export function TableBrowser({ name, params }: { name: string; params: Params }) {
  const loaded = useLoad(() => describeTable(name), [name], 'live');
  return (
    <Await of={loaded}>
      {(table) => (
        <>
          <Items table={table} params={params} />
          {(params.item || params.new === 'item') && (
            <ItemSheet key={params.item} table={table} params={params} />
          )}
        </>
      )}
    </Await>
  );
}

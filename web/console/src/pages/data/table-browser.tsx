import {
  describeTable,
  dynamodb,
  type Item,
  indexesOf,
  keyNames,
  pick,
  type Table,
} from '../../api/dynamodb';
import { counted, number } from '../../lib/format';
import { useAction, useLoad } from '../../lib/load';
import { go, href, hrefWith } from '../../lib/route';
import { confirmed } from '../../ui/dialog';
import { IconButton } from '../../ui/icon';
import { Select } from '../../ui/inputs';
import { Await, Card, Outcome } from '../../ui/layout';
import { DYNAMODB } from '../../values/dialects';
import { readMap } from '../../values/draft';
import { type BrowserProps, NewButton, Pager } from './browser';
import { FilterBar, filtersFrom } from './filters';
import { Grid, type Row } from './grid';
import { ItemSheet, itemText } from './item-sheet';
import { OPERATORS, readItems } from './table-reader';

function itemRow(item: Item, keys: string[]): Row {
  const key = pick(item, keys);
  const link = { text: itemText(key), href: hrefWith({ item: JSON.stringify(key) }) };
  return { link, values: readMap(DYNAMODB, item) };
}

function Items({ table, params, changes }: BrowserProps & { table: Table }) {
  const { index = '', where, after } = params;
  const loaded = useLoad(() => readItems(table.TableName, params), [index, where, after, changes]);
  const page = loaded.latest;
  const rows = page?.items.map((item) => itemRow(item, page.keyNames)) ?? [];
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
          onChange={(chosen) => go({ index: chosen, after: undefined })}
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
      <Outcome of={action} />
      <FilterBar
        dialect={DYNAMODB}
        operators={OPERATORS}
        filters={filtersFrom(params, DYNAMODB)}
        samples={rows.flatMap((row) => row.values)}
      />
      <Await of={{ ...loaded, data: page }}>
        {({ keyNames: keys }) => (
          <Grid key={after} rows={rows} keyTitle={keys.join(' / ')} omitted={keys} />
        )}
      </Await>
      <Pager
        after={after}
        next={loaded.data?.next}
        note={counted(rows.length, 'item') + (how ?? '')}
      />
    </Card>
  );
}

export function TableBrowser({ name, ...view }: BrowserProps & { name: string }) {
  const { params, onChanged } = view;
  const loaded = useLoad(() => describeTable(name), [name], true);
  return (
    <Await of={loaded}>
      {(table) => (
        <>
          <Items table={table} {...view} />
          {(params.item || params.new === 'item') && (
            <ItemSheet key={params.item} table={table} params={params} onChanged={onChanged} />
          )}
        </>
      )}
    </Await>
  );
}

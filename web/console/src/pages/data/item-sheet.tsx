import { dynamodb, getItem, type Item, keyNames, type Table } from '../../api/dynamodb';
import { Conflict } from '../../api/http';
import { messageOf } from '../../lib/load';
import type { Params } from '../../lib/route';
import { DYNAMODB } from '../../values/dialects';
import { type Draft, newDraft, readMap, typeNamed, writeMap } from '../../values/draft';
import { previewText } from '../../values/preview';
import { showingFresh } from './browser';
import { type Opened, Sheet } from './sheet';

export function itemText(key: Item): string {
  return readMap(DYNAMODB, key).map(previewText).join(' / ');
}

function newItem(table: Table): Opened {
  const names = keyNames(table);
  const blank = (name: string) => {
    const definition = table.AttributeDefinitions.find((one) => one.AttributeName === name);
    return newDraft(typeNamed(DYNAMODB, definition?.AttributeType), { name });
  };
  const save = async (values: Draft[]) => {
    const key = writeMap(DYNAMODB, values.slice(0, names.length));
    if (await getItem(table.TableName, key)) throw new Error('An item has this key already.');
    await dynamodb('PutItem', {
      TableName: table.TableName,
      Item: writeMap(DYNAMODB, values),
      ConditionExpression: 'attribute_not_exists(#key)',
      ExpressionAttributeNames: { '#key': names[0] },
    });
    return showingFresh(key);
  };
  return { values: names.map(blank), fixed: { count: names.length, values: false }, save };
}

/** Only what differs from `item`, so that an attribute which the app adds meanwhile stays. */
function updateOf(item: Item, values: Draft[]) {
  const before = new Map(Object.entries(item));
  const after = new Map(Object.entries(writeMap(DYNAMODB, values)));
  const put = [...after].filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(before.get(name)),
  );
  const removed = [...before.keys()].filter((name) => !after.has(name));
  const added = [...after.keys()].filter((name) => !before.has(name));
  return {
    updates: Object.fromEntries([
      ...put.map(([name, Value]) => [name, { Action: 'PUT', Value }]),
      ...removed.map((name) => [name, { Action: 'DELETE' }]),
    ]),
    absent: Object.fromEntries(added.map((name) => [name, { Exists: false }])),
  };
}

async function storedItem(table: Table, Key: Item): Promise<Opened> {
  const { TableName } = table;
  const item = await getItem(TableName, Key);
  if (!item) {
    const about = <p class="notice warning">No item has this key.</p>;
    return { ...newItem(table), values: readMap(DYNAMODB, Key), about };
  }
  // Items have no version. The condition, which unlike an expression may be of any length, sees all
  // changes but a new attribute; reading again sees that.
  const unchanged = Object.fromEntries(
    Object.entries(item).map(([name, Value]) => [name, { Value }]),
  );
  const ifUnchanged = async (operation: string, request: object) => {
    const now = await getItem(TableName, Key);
    if (JSON.stringify(now) !== JSON.stringify(item)) throw new Conflict('item');
    await dynamodb(operation, { TableName, Key, ...request }).catch((error) => {
      throw messageOf(error) === 'The conditional request failed' ? new Conflict('item') : error;
    });
  };
  const names = keyNames(table);
  const rank = ({ name }: Draft) => (names.includes(name) ? names.indexOf(name) : names.length);
  return {
    values: readMap(DYNAMODB, item).sort((a, b) => rank(a) - rank(b)),
    fixed: { count: names.length, values: true },
    async save(values) {
      const { updates, absent } = updateOf(item, values);
      const Expected = { ...unchanged, ...absent };
      await ifUnchanged('UpdateItem', { AttributeUpdates: updates, Expected });
      return undefined;
    },
    remove: () => ifUnchanged('DeleteItem', { Expected: unchanged }),
  };
}

export function ItemSheet({ table, params }: { table: Table; params: Params }) {
  const key: Item | undefined = params.item ? JSON.parse(params.item) : undefined;
  return (
    <Sheet
      title={key ? itemText(key) : 'New item'}
      settings={{ dialect: DYNAMODB }}
      open={async () => (key ? storedItem(table, key) : newItem(table))}
    />
  );
}

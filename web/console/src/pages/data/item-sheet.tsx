import { dynamodb, getItem, type Item, keyNames, type Table } from '../../api/dynamodb';
import { messageOf, useLoad } from '../../lib/load';
import type { Params } from '../../lib/route';
import { DYNAMODB } from '../../values/dialects';
import { type Draft, newDraft, readMap, typeNamed, writeMap } from '../../values/draft';
import { previewText } from '../../values/preview';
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
  };
  return { values: names.map(blank), fixed: { count: names.length, values: false }, save };
}

async function storedItem(table: Table, Key: Item): Promise<Opened> {
  const { TableName } = table;
  const item = await getItem(TableName, Key);
  if (!item) throw new Error('No item has this key.');
  // Items have no version. The condition, which unlike an expression may be of any length, sees all
  // changes but a new attribute; reading again sees that.
  const Expected = Object.fromEntries(
    Object.entries(item).map(([name, Value]) => [name, { Value }]),
  );
  const changed = new Error('This item has changed since it was opened. Nothing was written.');
  const ifUnchanged = async (operation: string, request: object) => {
    if (JSON.stringify(await getItem(TableName, Key)) !== JSON.stringify(item)) throw changed;
    await dynamodb(operation, { TableName, Expected, ...request }).catch((error) => {
      throw messageOf(error) === 'The conditional request failed' ? changed : error;
    });
  };
  const names = keyNames(table);
  const rank = ({ name }: Draft) => (names.includes(name) ? names.indexOf(name) : names.length);
  return {
    values: readMap(DYNAMODB, item).sort((a, b) => rank(a) - rank(b)),
    fixed: { count: names.length, values: true },
    save: async (values) => ifUnchanged('PutItem', { Item: writeMap(DYNAMODB, values) }),
    remove: () => ifUnchanged('DeleteItem', { Key }),
  };
}

export function ItemSheet(props: { table: Table; params: Params; onChanged(): void }) {
  const { table, params, onChanged } = props;
  const key: Item | undefined = params.item ? JSON.parse(params.item) : undefined;
  const record = useLoad(async () => (key ? storedItem(table, key) : newItem(table)), [key]);
  return (
    <Sheet
      title={key ? itemText(key) : 'New item'}
      settings={{ dialect: DYNAMODB }}
      record={record}
      onChanged={onChanged}
    />
  );
}

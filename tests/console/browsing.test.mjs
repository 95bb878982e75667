// Finding records on the Data page.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { address, launch, openConsole, sheetClosed } from './harness.mjs';
import { fillDatastore, integer, key, tableKeyedBy, times } from './shop.mjs';

const browser = await launch();
after(() => browser.close());

test('an entity is found by its ID, name or key, and keys are filtered on', async (t) => {
  const { dowser, page, visit, see, press, field } = await openConsole(t, browser);
  await fillDatastore(dowser);
  await dowser.put({ key: key('Review', 'two words') });
  for (const [kind, typed, found] of [
    ['Product', 'p-1119', 'Product "p-1119"'],
    ['Supplier', ' 2 ', 'Supplier 2'],
    ['Review', '7', 'Product "p-1000" / Review 7'],
    ['Review', 'two words', 'Review "two words"'],
    ['Review', 'Product "p-1000" / Review 8', 'Product "p-1000" / Review 8'],
    ['Review', "KEY(Product, 'p-1000', Review, 9)", 'Product "p-1000" / Review 9'],
  ]) {
    await visit(address('data', { kind }));
    await page.getByRole('heading', { name: kind }).waitFor();
    await field('ID, name or key').fill(typed);
    await press('Find');
    await page.getByRole('rowheader', { name: found }).waitFor();
    await see('1 entity');
  }

  await visit('data?kind=Product');
  await see('50 entities');
  await field('Filter by property').fill('supplier');
  await field('Value').fill('2');
  await press('Filter');
  await see('This must be a key, such as');
  await field('Value').fill('Supplier 2');
  await press('Filter');
  await field('Filter by property').fill('__key__');
  await field('Operator').selectOption('>');
  await field('Value').fill('p-1113');
  await press('Filter');
  await see('3 entities');
});

test('pages have numbers, and Previous works after Back and a reload', async (t) => {
  const { dowser, page, visit, see, press, follow } = await openConsole(t, browser);
  await dowser.put(...times(160, (n) => ({ key: key('Row', n + 1) })));
  await visit('data');
  for (const first of [1, 51]) {
    await see(new RegExp(`^Row ${first}$`));
    await press('Next');
  }
  await see('Page 3');
  await follow('Queries');
  await page.goBack();
  await page.reload();
  await press('Previous');
  await see('Page 2');
  await see('Row 51');
});

test('a sort or filter on an unindexed property is explained, and can be removed', async (t) => {
  const { dowser, visit, see, press, follow, field } = await openConsole(t, browser);
  await fillDatastore(dowser);
  await visit('data');
  await follow(/^notes$/);
  await see('cannot sort or filter by notes where that is unindexed');
  await press('Remove the sort by notes');
  await see('50 entities');
  await field('Filter by property').fill('notes');
  await field('Value').fill('Ships in two days');
  await press('Filter');
  await see('cannot sort or filter by notes where that is unindexed');
});

test('a PartiQL match is found behind many other items', async (t) => {
  const { dowser, visit, see } = await openConsole(t, browser);
  await dowser.dynamodb('CreateTable', tableKeyedBy('id'));
  const put = (n) => ({ PutRequest: { Item: { id: { S: `${n}` }, n: { N: `${n}` } } } });
  for (let first = 0; first < 1000; first += 25) {
    const Notes = times(25, (n) => put(first + n));
    await dowser.dynamodb('BatchWriteItem', { RequestItems: { Notes } });
  }
  const last = (await dowser.dynamodb('Scan', { TableName: 'Notes' })).Items.at(-1);
  const q = `SELECT * FROM Notes WHERE n = ${last.n.N}`;
  await visit(address('data', { table: 'Notes', view: 'editor', q }));
  await see(/^1 result$/);
  await see(`"${last.id.S}"`);
});

test('GQL results follow a save and a delete', async (t) => {
  const { dowser, page, visit, see, press, follow, field, confirm } = await openConsole(t, browser);
  await dowser.put(...times(2, (n) => ({ key: key('Row', n + 1), properties: { n: integer(n) } })));
  await visit(address('data', { view: 'editor', q: 'SELECT * FROM Row' }));
  await follow('Row 1', page.getByRole('table'));
  await field('Value of n').fill('777');
  await press('Save');
  await see('777', page.getByRole('cell'));
  await sheetClosed(page);
  await follow('Row 2', page.getByRole('table'));
  await press('Delete');
  await confirm('Delete');
  await see(/^1 result$/);
});

test('a new entity is shown, although it belongs on a later page', async (t) => {
  const { dowser, page, visit, see, press, field } = await openConsole(t, browser);
  await dowser.put(...times(60, (n) => ({ key: key('Row', n + 1) })));
  await visit('data');
  await press('New entity');
  await field('ID').fill('900');
  await press('Create');
  await see('Row 900', page.locator('tbody tr:first-child'));
  await press('New entity');
  await field('Kind').fill('Zebra');
  await press('Create');
  await see(/^Zebra \d+$/, page.locator('tr.chosen'));
});

test('a table is created with indexes', async (t) => {
  const { dowser, visit, see, press, field } = await openConsole(t, browser);
  await visit('data');
  await press('New table');
  await press('Add index');
  await press('Add index');
  await field('Scope of index 2').selectOption('Local');
  await field('Type of: Sort key, if any of index 2').selectOption('Number');
  for (const [name, value] of Object.entries({
    Name: 'Orders',
    'Partition key': 'customer',
    'Sort key, if any': 'order',
    'Name of index 1': 'ByStatus',
    'Partition key of index 1': 'status',
    'Name of index 2': 'ByTotal',
    'Sort key, if any of index 2': 'total',
  })) {
    await field(name).fill(value);
  }
  await press('Create');
  await see('0 items');
  const { Table } = await dowser.dynamodb('DescribeTable', { TableName: 'Orders' });
  const keysOf = ([{ KeySchema }]) => KeySchema.map(({ AttributeName }) => AttributeName);
  assert.deepEqual(keysOf(Table.GlobalSecondaryIndexes), ['status']);
  assert.deepEqual(keysOf(Table.LocalSecondaryIndexes), ['customer', 'total']);
});

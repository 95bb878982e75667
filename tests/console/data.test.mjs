// The Data page.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { address, launch, MARKUP, openConsole, sheetClosed } from './harness.mjs';
import { fillDatastore, fillDynamoDb, integer, key, tableKeyedBy, text } from './shop.mjs';

const browser = await launch();
after(() => browser.close());

const DIGITS_38 = '12345678901234567890123456789012345678';
const BYTES = Buffer.from([0, 255, 254, 10, 13]).toString('base64');

test('editing one property leaves every other value exactly as it was', async (t) => {
  const { dowser, page, visit, see, press, follow, field } = await openConsole(t, browser);
  const task = key(MARKUP, MARKUP);
  const vector = { values: [{ doubleValue: 0.1 }, { doubleValue: 2 }] };
  const properties = {
    [MARKUP]: text(MARKUP),
    big: integer('-9223372036854775808'),
    constructor: { nullValue: null, excludeFromIndexes: true },
    doubles: {
      arrayValue: {
        values: ['-0', 'NaN', '-Infinity', 1e300, 5e-324, 0.30000000000000004, 3].map(
          (doubleValue) => ({ doubleValue }),
        ),
      },
    },
    empty: { arrayValue: {} },
    bytes: { blobValue: BYTES, meaning: 22, excludeFromIndexes: true },
    lines: text(' one\r\ntwo\0\u{1F600} '),
    when: { timestampValue: '0001-01-01T00:00:00.000001Z' },
    where: { geoPointValue: { latitude: '-0', longitude: 179.99999999999997 } },
    other: {
      keyValue: {
        partitionId: { namespaceId: 'n' },
        path: [{ kind: 'A', id: '9223372036854775807' }],
      },
    },
    inner: { entityValue: { key: key('Part', '7'), properties: { no: { booleanValue: false } } } },
    vector: { arrayValue: vector, meaning: 31, excludeFromIndexes: true },
  };
  await dowser.put({ key: task, properties });
  const stored = async () => (await dowser.datastore('lookup', { keys: [task] })).found[0].entity;
  const expected = await stored();
  await visit('data');
  await see(JSON.stringify(MARKUP), page.getByRole('cell'));
  await follow(MARKUP, page.getByRole('rowheader'));
  await field('Type of lines').selectOption('Integer');
  await field('Type of lines').selectOption('String');
  await field('Value of big').fill('9223372036854775808');
  await press('Save');
  await page.getByRole('alert').waitFor();
  await field('Value of big').fill('9223372036854775807');
  await press('Save');
  await see('9223372036854775807', page.getByRole('cell'));
  await sheetClosed(page);
  expected.properties.big = integer('9223372036854775807');
  assert.deepEqual(await stored(), expected);
});

test('an entity is created, kept from a stale save, and deleted', async (t) => {
  const { dowser, page, visit, see, press, follow, field, confirm } = await openConsole(t, browser);
  await visit('data');
  await press('New entity');
  await field('Project').fill('shop');
  await field('Kind').fill('Task');
  await field('ID').fill('7');
  await press('Add property');
  await field('Name of new property').fill('due');
  await field('Type of due').selectOption('Timestamp');
  await field('Value of due').fill('2030-01-02T03:04:05.000006Z');
  await field('Indexed').uncheck();
  await press('Create');
  await sheetClosed(page);
  const stored = async () =>
    (await dowser.datastore('lookup', { keys: [key('Task', 7)] })).found?.[0].entity.properties;
  assert.deepEqual(await stored(), {
    due: { timestampValue: '2030-01-02T03:04:05.000006Z', excludeFromIndexes: true },
  });

  await follow('Task 7');
  await press('Remove due');
  await dowser.put({ key: key('Task', 7), properties: { by: text('the app') } });
  await press('Save');
  await see('has changed since it was opened');
  assert.deepEqual(await stored(), { by: text('the app') });
  await page.keyboard.press('Escape');
  await confirm('Discard');
  await sheetClosed(page);

  await follow('Task 7');
  await press('Delete');
  await confirm('Delete');
  await see('Nothing found');
  assert.equal(await stored(), undefined);
});

test('a kind is paged, filtered and sorted without a trace in the log', async (t) => {
  const { dowser, page, visit, see, press, follow, field } = await openConsole(t, browser);
  const row = (n) => ({
    key: key('Row', n + 1),
    properties: { n: integer(n), odd: { booleanValue: n % 2 === 1 } },
  });
  await dowser.put(...Array.from({ length: 120 }, (_, n) => row(n)));
  const startsAt = (name) =>
    page.locator('tbody tr:first-child').getByRole('link', { name, exact: true }).waitFor();
  await visit('data');
  for (const [first, button] of [
    [1, 'Next'],
    [51, 'Next'],
    [101, 'Previous'],
    [51, 'First'],
  ]) {
    await startsAt(`Row ${first}`);
    await press(button);
  }
  await startsAt('Row 1');
  await field('Filter by property').fill('odd');
  await field('Value').selectOption('true');
  await press('Filter');
  await startsAt('Row 2');
  await follow(/^n$/);
  await page.locator('[aria-sort=ascending]').waitFor();
  await follow(/^n$/);
  await startsAt('Row 120');
  await press('Next');
  await page.reload();
  await startsAt('Row 20');
  await see('10 entities');
  assert.deepEqual((await dowser.control('shapes')).shapes, []);
  assert.equal(existsSync(join(dowser.folder, 'index.yaml')), false);
});

test('keys, ancestors, descendants and namespaces can be followed', async (t) => {
  const { dowser, page, visit, see, follow, field } = await openConsole(t, browser);
  await fillDatastore(dowser);
  await dowser.put({ key: { ...key('Hidden', 1), partitionId: { namespaceId: 'tenant' } } });
  const sheet = (name) => page.getByRole('dialog', { name, exact: true });
  await visit('data');
  await follow('Review');
  await follow('Product "p-1000" / Review 1');
  await follow('Ancestor Product');
  await follow('Descendants', sheet('Product "p-1000"'));
  await see('13 entities');
  await follow('Supplier 1');
  await follow('Index entries', sheet('Supplier 1'));
  await see('Supplier 1 has 1 entry');
  await visit('data');
  await field('Namespace').selectOption('tenant');
  await see('Hidden 1', page.getByRole('table'));
});

test('items keep their types through an edit, and are created and deleted', async (t) => {
  const { dowser, page, visit, see, press, follow, field, confirm } = await openConsole(t, browser);
  await fillDynamoDb(dowser);
  const Key = { customer: { S: MARKUP }, order: { N: DIGITS_38 } };
  const Item = {
    ...Key,
    ['__proto__']: { S: 'a\r\nb' },
    total: { N: '1' },
    bytes: { B: BYTES },
    nested: { M: { [MARKUP]: { L: [{ NULL: true }, { BOOL: false }, { BS: [BYTES] }] } } },
    numbers: { NS: ['-1e-130', DIGITS_38] },
    words: { SS: ['', ' x '] },
  };
  await dowser.dynamodb('PutItem', { TableName: 'Orders', Item });
  const stored = async (ofKey) =>
    (await dowser.dynamodb('GetItem', { TableName: 'Orders', Key: ofKey })).Item;
  const before = await stored(Key);
  const logged = await dowser.control('shapes');
  await visit('data');
  await field('Filter by attribute').fill('customer');
  await field('Value').fill(MARKUP);
  await press('Filter');
  await see('1 item, by a Query that read 1');
  await follow(DIGITS_38);
  await field('Value of total').fill(`0.${DIGITS_38}`);
  await press('Save');
  await sheetClosed(page);
  assert.deepEqual(await dowser.control('shapes'), logged);
  assert.deepEqual(await stored(Key), { ...before, total: { N: `0.${DIGITS_38}` } });

  await press('New item');
  await field('Value of customer').fill(MARKUP);
  await field('Value of order').fill(DIGITS_38);
  await press('Create');
  await see('An item has this key already');
  await field('Value of order').fill('2');
  await press('Create');
  await see('2 items');
  await follow(DIGITS_38);
  await press('Delete');
  await confirm('Delete');
  await see('1 item,');
  assert.equal(await stored(Key), undefined);
  assert.ok(await stored({ ...Key, order: { N: '2' } }));
});

test("an item's save does not undo a write that the app made just before it", async (t) => {
  const { dowser, page, visit, see, press, field } = await openConsole(t, browser);
  await dowser.dynamodb('CreateTable', tableKeyedBy('id'));
  const Key = { id: { S: 'a' } };
  const put = (by) => dowser.dynamodb('PutItem', { TableName: 'Notes', Item: { ...Key, by } });
  await put({ S: 'nobody' });
  await page.route(`${dowser.url}/`, async (route) => {
    if (route.request().headers()['x-amz-target']?.endsWith('UpdateItem'))
      await put({ S: 'the app' });
    await route.continue();
  });
  await visit(address('data', { table: 'Notes', item: JSON.stringify(Key) }));
  await field('Value of by').fill('the console');
  await press('Save');
  await see('has changed since it was opened');
  const { Item } = await dowser.dynamodb('GetItem', { TableName: 'Notes', Key });
  assert.equal(Item.by.S, 'the app');
});

test('a table that the app creates anew is shown with its new keys', async (t) => {
  const { dowser, page, visit, see, press } = await openConsole(t, browser);
  await dowser.dynamodb('CreateTable', tableKeyedBy('id'));
  await visit('data');
  await see('Nothing found');
  await dowser.dynamodb('DeleteTable', { TableName: 'Notes' });
  await dowser.dynamodb('CreateTable', tableKeyedBy('title'));
  await dowser.dynamodb('PutItem', { TableName: 'Notes', Item: { title: { S: 'second' } } });
  await press('Load again');
  await see('"second"', page.getByRole('rowheader'));
});

test('a table is created and deleted, beside the kinds', async (t) => {
  const { dowser, page, visit, see, press, field, confirm } = await openConsole(t, browser);
  await dowser.put({ key: key('Task', 1) });
  await visit('data');
  await press('New table');
  await field('Name').fill('Notes');
  await field('Partition key').fill(MARKUP);
  await press('Create');
  await see('0 items');
  await see('Task', page.getByRole('list', { name: 'Kinds' }));
  const { Table } = await dowser.dynamodb('DescribeTable', { TableName: 'Notes' });
  assert.deepEqual(Table.KeySchema, [{ AttributeName: MARKUP, KeyType: 'HASH' }]);
  await press('Delete table');
  await confirm('Delete');
  await see('1 entity');
  assert.deepEqual((await dowser.control('catalogue')).tables, []);
});

test('paging through an index shows each match once', async (t) => {
  const { dowser, page, visit, see, press } = await openConsole(t, browser);
  await fillDynamoDb(dowser);
  const where = JSON.stringify([
    ['status', '=', 'S', 'shipped'],
    ['total', '>', 'N', '50'],
  ]);
  await visit(address('data', { table: 'Orders', index: 'ByStatus', where }));
  await see('50 items, by a Query');
  const keys = await page.getByRole('rowheader').allInnerTexts();
  await press('Next');
  await see('40 items');
  assert.equal(new Set([...keys, ...(await page.getByRole('rowheader').allInnerTexts())]).size, 90);
});

test('the editor runs and explains GQL, and marks an error', async (t) => {
  const { dowser, page, visit, see, press, follow, field } = await openConsole(t, browser);
  await dowser.put(...Array.from({ length: 400 }, (_, n) => ({ key: key('Row', n + 1) })));
  const run = async (statement) => {
    await field('GQL statement').fill(statement);
    await page.keyboard.press('Control+Enter');
  };
  await visit('data');
  await follow('Query editor');
  await run('SELECT *\nFORM Row');
  assert.equal(await page.locator('mark').innerText(), 'FORM');
  await run("SELECT * FROM Row WHERE a = 'é😀' ORDRE BY b");
  await page.locator('mark', { hasText: /^ORDRE$/ }).waitFor();
  await run('SELECT COUNT(*) AS rows FROM Row');
  await see('400', page.getByRole('cell'));
  await run('SELECT * FROM Row LIMIT 310 OFFSET 5');
  await press('Read more');
  await see('310 results');
  assert.equal(await page.getByRole('rowheader').last().innerText(), 'Row 315');
  await field('GQL statement').fill('SELECT * FROM Row WHERE a = 1 ORDER BY b DESC');
  await press('Explain');
  await see('Needs Row(a, -b)');
  await page.reload();
  await see('0 results');
  assert.deepEqual((await dowser.control('shapes')).shapes, []);
});

test('the editor explains PartiQL, and an address never runs a write', async (t) => {
  const { dowser, page, visit, see, press, field, confirm } = await openConsole(t, browser);
  await fillDynamoDb(dowser);
  const count = async () => (await dowser.control('catalogue')).tables[0].count;
  const q = `DELETE FROM Orders WHERE customer = 'c-24' AND "order" = 5000`;
  await visit(address('data', { table: 'Orders', view: 'editor', q }));
  await press('Explain');
  await see('It concerns one item');
  assert.equal(await count(), 120);
  await press('Run');
  await confirm('Run');
  await see('Done');
  assert.equal(await count(), 119);

  const steps = [
    ["SELECT * FROM Orders WHERE coupon = 'SPRING'", 'Explain', 'all of the table Orders'],
    [
      "SELECT * FROM Orders.ByStatus WHERE status IN ['a', 'b']",
      'Explain',
      '2 key ranges of the index',
    ],
    ["SELECT total FROM Orders WHERE customer = 'c-2'", 'Run', '20 results'],
    ['SELECT FROM', 'Run', "wasn't well formed"],
  ];
  for (const [statement, button, outcome] of steps) {
    await field('PartiQL statement').fill(statement);
    await press(button);
    await see(outcome);
  }
  await visit('data?table=Orders&where=[');
  await see('This address cannot be shown');
  await visit('data?table=Orders');
  await see('50 items', page.locator('footer'));
});

for (const [from, shown] of [
  ['data', 'Task'],
  ['data?kind=Task&where=[', 'This address cannot be shown'],
]) {
  test(`leaving ${from} the moment that it appears leads where the user asked`, async (t) => {
    const { dowser, page, visit, see } = await openConsole(t, browser);
    await dowser.put({ key: key('Task', 1) }, { key: key('Wanted', 1) });
    await visit('queries');
    await see('No queries yet');
    await page.evaluate(
      ([address, sign]) => {
        const main = document.querySelector('main');
        new MutationObserver((_, observer) => {
          if (!main.textContent.includes(sign)) return;
          observer.disconnect();
          location.assign('#/data?kind=Wanted');
        }).observe(main, { childList: true, subtree: true });
        location.assign(`#/${address}`);
      },
      [from, shown],
    );
    await see('Wanted 1', page.getByRole('table'));
  });
}

test("the app's tables are shown when each access key has its own", async (t) => {
  const options = ['--isolate-access-keys'];
  const { dowser, visit, see, field } = await openConsole(t, browser, { options });
  for (const accessKey of ['app', 'other']) {
    await dowser.dynamodb('CreateTable', tableKeyedBy('id'), accessKey);
    const Item = { id: { S: `written by ${accessKey}` } };
    await dowser.dynamodb('PutItem', { TableName: 'Notes', Item }, accessKey);
  }
  await visit('data');
  await see('written by app');
  await field('Access key').selectOption('other');
  await see('written by other');
  await field('Access key').selectOption('');
  await see('No data yet');
});

// The pages that show what was logged, and the frame around them.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { cellsOf, holdRequests, launch, MARKUP, openConsole } from './harness.mjs';
import {
  fillDatastore,
  fillDynamoDb,
  fillSingleTable,
  integer,
  key,
  SHOP,
  tableKeyedBy,
  text,
  texts,
  times,
} from './shop.mjs';

const browser = await launch();
after(() => browser.close());

const MARKUP_QUERY = `SELECT * FROM \`${MARKUP}\` WHERE \`${MARKUP}\` = 1 AND b = 1 ORDER BY c`;

const costs = (page) => page.getByRole('region', { name: 'Cost per index' });

test('empty pages say how to connect, and the keyboard reaches them', async (t) => {
  const { dowser, page, see } = await openConsole(t, browser);
  await page.goto(dowser.url);
  await see('No queries yet');
  assert.equal(page.url(), `${dowser.url}/_dowser/`);
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press('Tab');
  for (const title of ['No indexes yet', 'Nothing to advise on yet', 'No data yet']) {
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await see(title);
    await see(`DATASTORE_EMULATOR_HOST=${new URL(dowser.url).host}`);
  }
});

test("the theme is the system's until it is switched, and then is remembered", async (t) => {
  const { page, visit, press, see } = await openConsole(t, browser);
  const isDark = () =>
    page.evaluate(
      () => getComputedStyle(document.documentElement).backgroundColor.match(/\d+/)[0] < 128,
    );
  await visit('queries');
  assert.equal(await isDark(), false);
  await page.emulateMedia({ colorScheme: 'dark' });
  assert.equal(await isDark(), true);
  await press('Switch between light and dark');
  await page.reload();
  await see('No queries yet');
  assert.equal(await isDark(), false);
});

test('queries appear as they run, with their figures', async (t) => {
  const { dowser, page, visit, see, field } = await openConsole(t, browser, SHOP);
  await visit('queries');
  await see('No queries yet');
  await fillDatastore(dowser);
  await fillDynamoDb(dowser);
  await dowser.gql(MARKUP_QUERY);
  await see(`SELECT * FROM \`${MARKUP}\``);
  await see('24 of 960');
  const figures = async (query) =>
    (await cellsOf(page, query)).slice(1, 5).map((cell) => cell.trim());
  assert.deepEqual(await figures('ORDER BY rating'), [
    'Product(brand, -rating)',
    '42',
    '420 of 420',
    '420 reads',
  ]);
  assert.deepEqual(await figures('Scan Orders FILTER coupon = ?'), [
    'Scan of the table',
    '8',
    '24 of 960',
    '12 RCU',
  ]);
  assert.equal((await figures('price <'))[0], 'Needs Product(brand, price)');

  await page.keyboard.press('/');
  await page.keyboard.type('query orders');
  await see('2 shapes');
  await page.reload();
  await see('2 shapes');
  assert.equal(await field('Filter shapes').inputValue(), 'query orders');
});

test('indexes show their use, and an entity shows their explosion', async (t) => {
  const { dowser, page, visit, see, field } = await openConsole(t, browser, SHOP);
  await fillDatastore(dowser);
  const properties = { colours: texts(MARKUP, 'b', 'b'), tags: texts('x', 'y'), price: text('1') };
  await dowser.put({ key: key('Product', MARKUP), properties });
  await visit('indexes');
  const cells = await cellsOf(page, 'explodes');
  assert.deepEqual(cells.slice(1).map(Number), [2, 1, 16, 12, 121]);
  const map = page.getByRole('region', { name: 'Which index serves which query' });
  assert.equal(await map.locator('svg path').count(), 5);
  await map.getByText('ORDER BY rating').hover();
  await map.locator('.dim').first().waitFor();
  assert.match(
    (await map.locator('li:not(.dim)').allInnerTexts())[1],
    /^Product\(brand, -rating\)/,
  );

  await field('Entity').selectOption({ label: `Product ${JSON.stringify(MARKUP)}` });
  await see('has 9 entries');
  assert.deepEqual(
    await page.locator('details[open] tbody tr').allInnerTexts(),
    [MARKUP, 'b'].flatMap((colour) =>
      ['x', 'y'].map((tag) => `${JSON.stringify(colour)}\t"${tag}"\t"1"`),
    ),
  );
});

test('a table shows the cost of each index, and its spread', async (t) => {
  const { dowser, page, visit, see, field } = await openConsole(t, browser);
  await fillDynamoDb(dowser);
  const Item = { customer: { S: 'c-24' }, order: { N: '5000' }, status: { S: MARKUP } };
  await dowser.dynamodb('PutItem', { TableName: 'Orders', Item });
  await visit('indexes');
  assert.deepEqual((await cellsOf(costs(page), 'ByStatus')).slice(5).map(Number), [6, 122]);
  await see('120 items under 8 keys');
  await field('Keys of').selectOption('ByStatus');
  await see('120 items under 3 keys');
  const bars = async (name) =>
    (await page.getByRole('figure', { name }).locator('li').allInnerTexts()).map((bar) =>
      bar.split('\n').slice(0, 2).join(' '),
    );
  assert.deepEqual(await bars('Items'), ['shipped 100', 'open 19', `${MARKUP} 1`]);
  assert.deepEqual(await bars('Writes'), ['shipped 100', 'open 21', `${MARKUP} 1`]);
});

test('an index that is only scanned is in use', async (t) => {
  const { dowser, page, visit, see } = await openConsole(t, browser);
  const table = tableKeyedBy('id');
  const IndexName = 'Sparse';
  const index = { IndexName, KeySchema: table.KeySchema, Projection: { ProjectionType: 'ALL' } };
  await dowser.dynamodb('CreateTable', { ...table, GlobalSecondaryIndexes: [index] });
  const map = page.getByRole('region', { name: 'Which index serves which read' });
  await visit('indexes');
  const unused = map.getByRole('listitem').filter({ hasText: 'not reached' });
  await see(IndexName, unused);
  await dowser.dynamodb('Scan', { TableName: 'Notes', IndexName });
  await see(`Scan of ${IndexName}`, map);
  assert.equal(await unused.count(), 0);
});

test("a query's link leads to its kind, although only tables have data", async (t) => {
  const { dowser, visit, see, follow } = await openConsole(t, browser);
  await fillDynamoDb(dowser);
  await dowser.gql('SELECT * FROM Task');
  await visit('queries');
  await follow('Built-in indexes');
  await see('Which index serves which query');
});

test('a query on its perfect index costs what it returns and skips', async (t) => {
  const { dowser, page, visit } = await openConsole(t, browser);
  const row = (n) => ({
    key: key('Row', n + 1),
    properties: { a: integer(n % 5), b: integer(n % 7), t: integer(n) },
  });
  await dowser.put(...times(400, row));
  await dowser.gql('SELECT * FROM Row WHERE a = 1 AND b = 2 ORDER BY t LIMIT 5 OFFSET 5');
  await visit('queries');
  const cells = await cellsOf(page, 'FROM Row');
  assert.deepEqual(
    cells.slice(3, 5).map((cell) => cell.trim()),
    ['5 of 10', '10 reads'],
  );
  await page.getByRole('link', { name: 'Discard most of what they read 0' }).waitFor();
});

test('a shape shows who asked, and is found by that', async (t) => {
  const { dowser, visit, see, field } = await openConsole(t, browser);
  const headers = { 'X-Dowser-Test': 'lists%20tasks', 'X-Dowser-Source': 'app/tasks.py:41' };
  await dowser.gql('SELECT * FROM Task', headers);
  await dowser.gql('SELECT * FROM Other');
  await visit('queries');
  await field('Filter shapes').fill('tasks.py');
  await see(/^1 shape$/);
  await see('app/tasks.py:41 in lists tasks');
});

test('a late answer is not called live, and does not delay the next', async (t) => {
  const { dowser, page, visit, see } = await openConsole(t, browser);
  await page.clock.install();
  await visit('queries');
  await see('No queries yet');
  const asked = page.waitForRequest('**/api/shapes');
  const release = await holdRequests(page, '**/api/shapes');
  await asked;
  await page.clock.runFor(60_000);
  await see('Waiting for Dowser');
  await dowser.gql('SELECT * FROM Early');
  release();
  await see('FROM Early');
  await see(/^Live$/);
  await dowser.gql('SELECT * FROM Late');
  await see('FROM Late');
});

test("an entity's entries follow the entity", async (t) => {
  const { dowser, visit, see } = await openConsole(t, browser);
  await dowser.put({ key: key('Task', 1), properties: { tags: texts('a') } });
  await visit('indexes');
  await see('has 1 entry');
  await dowser.put({ key: key('Task', 1), properties: { tags: texts('a', 'b', 'c') } });
  await see('has 3 entries');
});

test("a table's logged costs stay after it is deleted", async (t) => {
  const { dowser, page, visit, see } = await openConsole(t, browser);
  await fillDynamoDb(dowser);
  await dowser.dynamodb('DeleteTable', { TableName: 'Orders' });
  await visit('indexes');
  await see('deleted', page.getByRole('row'));
  assert.deepEqual((await cellsOf(costs(page), 'ByStatus')).slice(1).map(Number), [6, 120]);
  await see('Scan of the table');
});

test("each entity type's keys and requests are charted, and its findings name it", async (t) => {
  const { dowser, page, visit, see, follow, field } = await openConsole(t, browser);
  await fillSingleTable(dowser);
  await visit('indexes');
  const card = page.getByRole('region', { name: 'Access patterns' });
  const [table, index] = await cellsOf(card.locator('.chart'), 'Order');
  assert.match(table, /PK USER#\{userId\}\s+SK ORDER#\{orderId\}/);
  assert.match(index, /GSI1SK ORDER#\{orderId\}/);
  await follow(/^User$/, card);
  await see('GetItem', card);
  await card.getByText('App.GSI1').waitFor({ state: 'detached' });

  await visit('queries');
  await field('Entity type').selectOption('Order');
  await see(/^2 shapes$/);
  await visit('advice?type=Order');
  await see(/^Order$/, page.getByRole('article', { name: 'hot-partition' }));
});

test('a table that a test has made shows the costs of its family', async (t) => {
  const { dowser, page, visit } = await openConsole(t, browser);
  const names = ['notes-3fa85f64', 'notes-9b1deb4d'];
  for (const TableName of names) {
    await dowser.dynamodb('CreateTable', { ...tableKeyedBy('id'), TableName });
    await dowser.dynamodb('PutItem', { TableName, Item: { id: { S: 'a' } } });
  }
  await dowser.dynamodb('DeleteTable', { TableName: names[0] });
  await visit('indexes');
  assert.equal(Number((await cellsOf(costs(page), names[1])).at(-1)), 2);
});

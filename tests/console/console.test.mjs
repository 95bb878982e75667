// The pages that show what was logged, the controls, and the frame around them.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { DOWSER, launch, MARKUP, openConsole } from './harness.mjs';
import { fillDatastore, fillDynamoDb, INDEXES, key, tableKeyedBy, text, texts } from './shop.mjs';

const browser = await launch();
after(() => browser.close());

const SHOP = { options: ['--no-index-updates'], indexes: INDEXES };
const MARKUP_QUERY = `SELECT * FROM \`${MARKUP}\` WHERE \`${MARKUP}\` = 1 AND b = 1 ORDER BY c`;

async function cellsOf(page, hasText) {
  const row = page.getByRole('row').filter({ hasText });
  await row.waitFor();
  return row.getByRole('cell').allInnerTexts();
}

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
  assert.deepEqual((await cellsOf(page, 'ByStatus')).slice(5).map(Number), [6, 122]);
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
  const unused = map.getByRole('listitem').filter({ hasText: 'unused' });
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

test('"Nothing to change" gives way to the diff that a new query calls for', async (t) => {
  const { dowser, page, visit, see } = await openConsole(t, browser, SHOP);
  await dowser.gql('SELECT * FROM Early');
  await visit('advice');
  await see('Nothing to change');
  await dowser.gql('SELECT * FROM Late ORDER BY a, b');
  await see('kind: Late', page.locator('ins'));
});

test('advice is applied, unless the file has changed meanwhile', async (t) => {
  const { dowser, page, visit, see, press, confirm, clipboard } = await openConsole(
    t,
    browser,
    SHOP,
  );
  const file = join(dowser.folder, 'index.yaml');
  await fillDatastore(dowser);
  await dowser.gql(MARKUP_QUERY);
  await visit('advice');
  await see('3 colours by 4 tags', page.getByRole('article', { name: 'exploding-index' }));
  await see(MARKUP, page.getByRole('article', { name: `missing-index in ${MARKUP}` }));
  await see(JSON.stringify(MARKUP), page.locator('ins'));
  await press('Copy Terraform');
  await see('Copied');
  assert.match(await clipboard(), /resource "google_firestore_index"/);

  appendFileSync(file, '# mine\n');
  await press('Apply');
  await see('has changed since this diff was made');
  assert.equal(readFileSync(file, 'utf8'), `${INDEXES}# mine\n`);
  await see('21 unchanged lines');
  await press('Apply');
  await see('Nothing to change');
  assert.match(readFileSync(file, 'utf8'), /# mine/);
  assert.ok((await dowser.control('shapes')).shapes.every(({ verdict }) => verdict === 'served'));

  await page.getByLabel('Drop unused indexes').check();
  await see('supplier', page.locator('del'));
  await press('Apply');
  await confirm('Apply');
  await see('Nothing to change');
  assert.doesNotMatch(readFileSync(file, 'utf8'), /supplier/);
});

test("a table's advice is copied as CloudFormation and Terraform", async (t) => {
  const { dowser, page, visit, see, press, clipboard } = await openConsole(t, browser);
  await fillDynamoDb(dowser);
  await visit('advice');
  const { rule, fix } = (await dowser.control('report')).findings.find((one) => one.fix.terraform);
  const card = page.getByRole('article', { name: rule }).first();
  await press('Copy CloudFormation', card);
  await see('Copied');
  assert.equal(await clipboard(), fix.cloudformation);
  await press('Copy Terraform', card);
  await card.getByRole('button', { name: 'Copy Terraform' }).waitFor({ state: 'detached' });
  assert.equal(await clipboard(), fix.terraform);
});

test('check --format html is one file that shows names as text', async (t) => {
  const { dowser } = await openConsole(t, browser, SHOP);
  await dowser.gql(MARKUP_QUERY);
  const { status, stdout } = spawnSync(DOWSER, ['check', '--format', 'html'], {
    cwd: dowser.folder,
  });
  assert.equal(status, 1);
  const file = join(dowser.folder, 'advice.html');
  writeFileSync(file, stdout);
  const page = await browser.newPage();
  await page.goto(pathToFileURL(file).href);
  assert.ok((await page.locator('article.error header').innerText()).includes(MARKUP));
  assert.equal(
    await page.locator('article').count(),
    (await dowser.control('report')).findings.length,
  );
  assert.equal(await page.locator('script, [src], [href]:not([href^="#"])').count(), 0);
});

test('checkpoints, reset, export and import ask before they destroy', async (t) => {
  const { dowser, page, visit, see, press, field, confirm } = await openConsole(t, browser);
  const count = async () => (await dowser.control('catalogue')).kinds[0]?.count ?? 0;
  const name = '<b onclick=x()>&amp; one';
  await dowser.put({ key: key('Task', 1) });
  await visit('controls');
  await field('Checkpoint name').fill(name);
  await press('Save');
  await see(`Saved ${name}`);
  await dowser.put({ key: key('Task', 2) });
  await field('Path').fill('two.jsonl');
  await press('Export');
  await see('Exported 2 entities');

  await press('Reset');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  assert.equal(await count(), 2);
  const steps = [
    ['Reset', 'Only the data of --tables and --seed is left', 0],
    ['Restore', `Restored ${name}`, 1],
    ['Import', 'Imported 2 entities', 2],
  ];
  for (const [verb, outcome, entities] of steps) {
    await press(verb);
    await confirm(verb);
    await see(outcome);
    assert.equal(await count(), entities);
  }
  await press(`Delete ${name}`);
  await confirm('Delete');
  await see(`Deleted ${name}`);
  assert.deepEqual((await dowser.control('checkpoints')).checkpoints, []);
});

test('faults strike the app but not the console, and the clock moves', async (t) => {
  const { dowser, page, visit, see, press, field, confirm } = await openConsole(t, browser);
  await dowser.put({ key: key('Task', 1) });
  await visit('controls');
  await field('Probability').fill('often');
  await press('Add the rule');
  await see('probability', page.getByRole('alert'));
  await field('Probability').fill('');
  await press('Add the rule');
  await see('fired 0 times');
  assert.equal((await dowser.gql('SELECT * FROM Task')).error.status, 'UNAVAILABLE');
  await visit('data');
  await see('Task 1', page.getByRole('table'));
  await visit('controls');
  await see('fired 1 time');
  await press('Clear all');
  await page.getByText('fired 1 time').waitFor({ state: 'detached' });

  await press('Advance');
  await confirm('Advance');
  await see('1 hour ahead');
  assert.equal((await dowser.control('clock')).advanced_seconds, 3600);
});

// The Advice page, and the HTML report.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { DOWSER, launch, MARKUP, openConsole } from './harness.mjs';
import { fillDatastore, fillDynamoDb, INDEXES, key, SHOP, text, texts } from './shop.mjs';

const browser = await launch();
after(() => browser.close());

const MARKUP_QUERY = `SELECT * FROM \`${MARKUP}\` WHERE \`${MARKUP}\` = 1 AND b = 1 ORDER BY c`;

test('"Nothing to change" gives way to the diff that a new query calls for', async (t) => {
  const { dowser, page, visit, see } = await openConsole(t, browser, SHOP);
  await dowser.gql('SELECT * FROM Early');
  await visit('advice');
  await see('Nothing to change');
  await dowser.gql('SELECT * FROM Late ORDER BY a, b');
  await see('kind: Late', page.locator('ins'));
});

test('advice is applied, unless the file has changed meanwhile', async (t) => {
  const { dowser, page, visit, see, press, confirm, copy } = await openConsole(t, browser, SHOP);
  const file = join(dowser.folder, 'index.yaml');
  await fillDatastore(dowser);
  await dowser.gql(MARKUP_QUERY);
  await visit('advice');
  await see('3 colours by 4 tags', page.getByRole('article', { name: 'exploding-index' }));
  await see(MARKUP, page.getByRole('article', { name: `missing-index in ${MARKUP}` }));
  await see(JSON.stringify(MARKUP), page.locator('ins'));
  assert.match(await copy('Copy Terraform'), /resource "google_firestore_index"/);

  await page.route('**/api/suggestion', async (route) => {
    if (route.request().method() === 'POST') appendFileSync(file, '# mine\n');
    await route.continue();
  });
  await press('Apply');
  await see('has changed since this diff was made');
  assert.equal(readFileSync(file, 'utf8'), `${INDEXES}# mine\n`);
  await page.unroute('**/api/suggestion');
  await see('21 unchanged lines');
  await press('Apply');
  await see('1 finding offers a change');
  assert.match(readFileSync(file, 'utf8'), /# mine/);
  assert.ok((await dowser.control('shapes')).shapes.every(({ verdict }) => verdict === 'served'));

  await page.getByLabel('Drop unused indexes').check();
  await see('supplier', page.locator('del'));
  await press('Apply');
  await confirm('Apply');
  await see('removes 1 index', page.getByRole('status'));
  assert.doesNotMatch(readFileSync(file, 'utf8'), /supplier/);
});

test('check --format html is one file that shows names as text', async (t) => {
  const { dowser } = await openConsole(t, browser, SHOP);
  await fillDatastore(dowser);
  await fillDynamoDb(dowser);
  await dowser.gql(MARKUP_QUERY);
  const { findings } = await dowser.control('report');
  await dowser.end();
  const { status, stdout } = spawnSync(DOWSER, ['check', '--format', 'html'], {
    cwd: dowser.folder,
  });
  assert.equal(status, 1);
  const file = join(dowser.folder, 'advice.html');
  writeFileSync(file, stdout);
  const page = await browser.newPage();
  await page.goto(pathToFileURL(file).href);
  assert.ok((await page.locator('article.error header').first().innerText()).includes(MARKUP));
  assert.equal(await page.locator('article').count(), findings.length);
  assert.equal(await page.locator('script, [src], [href]:not([href^="#"])').count(), 0);
  assert.equal(await page.locator('nav a').count(), await page.locator('article').count());
  await page.getByRole('table').getByRole('link', { name: 'hot-partition' }).click();
  assert.match(await page.locator(':target').innerText(), /Throttles at writes per second/);
  const prose = await page.locator('p, dl, summary').allTextContents();
  assert.deepEqual(
    prose.filter((text) => /`|_(units|per|items)|^fix\./.test(text)),
    [],
  );
  await page.close();
});

test('the diff and the copied file follow new findings and edits', async (t) => {
  const { dowser, page, visit, see, copy } = await openConsole(t, browser, SHOP);
  await dowser.gql('SELECT * FROM Early ORDER BY a, b');
  await visit('advice');
  await see('kind: Early', page.locator('ins'));
  await dowser.gql('SELECT * FROM Late ORDER BY a, b');
  await see('kind: Late', page.locator('ins'));
  appendFileSync(join(dowser.folder, 'index.yaml'), '# mine\n');
  await see('21 unchanged lines');
  assert.match(await copy('Copy the file'), /# mine.*Early.*Late/s);
});

test('an exploding index is offered, shown in its entity, and split by itself', async (t) => {
  const { dowser, page, visit, see, press, follow, confirm, inView } = await openConsole(
    t,
    browser,
    SHOP,
  );
  const product = (id, ...tags) => ({
    key: key('Product', id),
    properties: { colours: texts('a', 'b'), tags: texts(...tags), price: text('1') },
  });
  await dowser.put(product(1, 'x'), product(2, 'x', 'y', 'z', 'w'), product(3, 'x', 'y'));
  await dowser.gql("SELECT * FROM Product WHERE colours = 'a' AND tags = 'x' ORDER BY price");
  await visit('advice');
  await see('1 finding offers a change');
  assert.equal(await page.getByText('Nothing to change').count(), 0);
  await follow('exploding-index');
  await follow('Show the entity');
  await inView(page.getByText('Product 2 has'));
  await page.goBack();

  await press('Apply this fix');
  await see('name: tags', page.locator('dialog del'));
  await confirm('Apply');
  await see('adds 2 indexes and removes 1 index');
  await see('Nothing to change');
  await see(
    /create index.yaml &&.*CREATING.*cleanup index.yaml/s,
    page.getByRole('region', { name: 'Deploy plan' }),
  );
  assert.ok((await dowser.control('indexes')).indexes.every(({ exploding }) => !exploding));
});

test('findings are applied, copied and silenced one at a time', async (t) => {
  const { dowser, page, visit, see, press, field, copy } = await openConsole(t, browser, SHOP);
  for (const name of ['b', 'c', 'd']) await dowser.gql(`SELECT * FROM Task ORDER BY a, ${name}`);
  const row = (name) => page.getByRole('article').filter({ hasText: `Task(a, ${name})` });
  const written = (name) => readFileSync(join(dowser.folder, name), 'utf8');
  await visit('advice?rule=missing-index');
  assert.match(
    await copy('Copy the finding', row('b')),
    /^error: .*\nquery: .*add: Task\(a, b\)$/s,
  );
  await press('Apply this fix', row('b'));
  await row('b').waitFor({ state: 'detached' });
  assert.equal(
    written('index.yaml'),
    `${INDEXES}- kind: Task\n  properties:\n  - name: a\n  - name: b\n`,
  );

  await press('Silence', row('c'));
  await field('Reason').fill('only a script runs it');
  await page.keyboard.press('Enter');
  await see('Silenced in dowser.yaml');
  await see('1 finding');
  assert.equal(await row('d').count(), 1);
  assert.match(written('dowser.yaml'), /reason: "only a script runs it"/);
});

test('a hot partition leads to the keys of its index', async (t) => {
  const { dowser, page, visit, follow, inView } = await openConsole(t, browser);
  await fillDynamoDb(dowser);
  await visit('advice?rule=hot-partition');
  await follow('Show the hot key');
  await inView(page.getByRole('figure', { name: 'Writes' }).getByText('shipped'));
});

test('a finding shows its test and line, and is found by them', async (t) => {
  const { dowser, visit, see, field } = await openConsole(t, browser, SHOP);
  const headers = {
    'X-Dowser-Test': encodeURIComponent(MARKUP),
    'X-Dowser-Source': 'app/tasks.py:41',
  };
  await dowser.gql('SELECT * FROM Task ORDER BY a, b', headers);
  await visit('advice');
  await field('Filter findings').fill('tasks.py');
  await see(/^1 finding$/);
  await see(`app/tasks.py:41 in ${MARKUP}`);
});

test('a query that only the source has is reported at its line', async (t) => {
  const { dowser, page, visit, see, press } = await openConsole(t, browser);
  await visit('advice');
  await see('0 queries in the source');
  const app = [
    'from google.cloud import ndb',
    'class Post(ndb.Model):',
    '    a = ndb.IntegerProperty()',
    '    t = ndb.IntegerProperty()',
    'def newest(a):',
    '    return Post.query(Post.a == a).order(Post.t).fetch()',
  ];
  writeFileSync(join(dowser.folder, 'app.py'), `${app.join('\n')}\n`);
  await press('Scan the source again');
  await see('app.py:6', page.getByRole('article', { name: 'missing-index in Post' }));
  await press('Apply this fix');
  await see('Nothing to change');
  assert.match(readFileSync(join(dowser.folder, 'index.yaml'), 'utf8'), /kind: Post/);
});

// No edit damages a record, and none is lost.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { address, launch, openConsole, sheetClosed } from './harness.mjs';
import { integer, key, tableKeyedBy, text } from './shop.mjs';

const browser = await launch();
after(() => browser.close());

const TASK = key('Task', 1);
const NOTE = { TableName: 'Notes', Key: { id: { S: 'a' } } };

const unindexed = (value) => ({ ...text(value), excludeFromIndexes: true });
const array = (...values) => ({ arrayValue: { values } });

async function openTask(t, properties) {
  const opened = await openConsole(t, browser);
  const { dowser, page, visit, follow } = opened;
  await dowser.put({ key: TASK, properties });
  await visit('data');
  await follow('Task 1', page.getByRole('table'));
  const stored = async () =>
    (await dowser.datastore('lookup', { keys: [TASK] })).found[0].entity.properties;
  return { ...opened, stored };
}

test('an array has one index flag, which a new element shares', async (t) => {
  const { page, press, follow, field, stored } = await openTask(t, {
    steps: array(unindexed('first'), unindexed('second')),
  });
  await press('Add element');
  await field('Value of element 3').fill('third');
  await press('Save');
  await sheetClosed(page);
  const steps = ['first', 'second', 'third'];
  assert.deepEqual(await stored(), { steps: array(...steps.map(unindexed)) });
  await follow('Task 1', page.getByRole('table'));
  await field('Indexed').check();
  await press('Save');
  await sheetClosed(page);
  assert.deepEqual(await stored(), { steps: array(...steps.map(text)) });
});

test('an array that the app wrote with mixed flags keeps them, and its order', async (t) => {
  const { page, press, field, stored } = await openTask(t, {
    steps: array(text('a'), unindexed('b')),
  });
  await press('Add element');
  await field('Value of element 3').fill('c');
  await press('Save');
  await sheetClosed(page);
  assert.deepEqual(await stored(), { steps: array(text('a'), unindexed('b'), unindexed('c')) });
});

test('Back, a link and a reload ask before they drop an edit', async (t) => {
  const { page, see, follow, field, confirm, stored } = await openTask(t, { by: text('old') });
  await field('Value of by').fill('new');
  const here = page.url();
  for (const leave of [() => page.evaluate(() => history.back()), () => follow('Descendants')]) {
    await leave();
    await confirm('Cancel');
    assert.equal(page.url(), here);
  }
  const asked = page.waitForEvent('dialog');
  await page.evaluate(() => setTimeout(() => location.reload()));
  assert.equal((await asked).type(), 'beforeunload');
  await (await asked).dismiss();
  assert.equal(await field('Value of by').inputValue(), 'new');

  await follow('Descendants');
  await confirm('Discard');
  await see('An entity and its descendants');
  assert.deepEqual(await stored(), { by: text('old') });
});

test('a new key value is in the project and namespace that its entity ends up in', async (t) => {
  const { dowser, page, visit, press, field } = await openConsole(t, browser);
  await visit('data');
  await press('New entity');
  await field('Kind').fill('Task');
  await press('Add property');
  await field('Name of new property').fill('owner');
  await field('Type of owner').selectOption('Key');
  await field('Kind').last().fill('User');
  await field('ID').last().fill('5');
  await field('Project').fill('shop');
  await field('Namespace').first().fill('tenant');
  await press('Create');
  await sheetClosed(page);
  const partitionId = { projectId: 'shop', namespaceId: 'tenant' };
  const { batch } = await dowser.datastore('runQuery', { partitionId, query: {} });
  assert.deepEqual(
    batch.entityResults[0].entity.properties.owner.keyValue.partitionId,
    partitionId,
  );
});

test("a refused save shows the app's change, and keeps the edit", async (t) => {
  const { dowser, page, see, press, field, stored } = await openTask(t, {
    both: text('old'),
    gone: text('old'),
    mine: text('old'),
    theirs: text('old'),
  });
  for (const name of ['both', 'mine']) await field(`Value of ${name}`).fill('user');
  const byApp = { added: text('app'), both: text('app'), mine: text('old'), theirs: text('app') };
  await dowser.put({ key: TASK, properties: byApp });
  await press('Save');
  await see('The app changed theirs from "old" to "app".');
  await see('The app changed both from "old" to "app". Saving replaces that by yours.');
  assert.deepEqual(await stored(), byApp);
  await press('Save');
  await sheetClosed(page);
  assert.deepEqual(await stored(), { ...byApp, both: text('user'), mine: text('user') });
});

test("an item's save keeps an attribute that the app adds just before it", async (t) => {
  const { dowser, page, visit, press, field } = await openConsole(t, browser);
  await dowser.dynamodb('CreateTable', tableKeyedBy('id'));
  const Item = { ...NOTE.Key, by: { S: 'old' }, spare: { NULL: true } };
  await dowser.dynamodb('PutItem', { TableName: 'Notes', Item });
  await page.route(`${dowser.url}/`, async (route) => {
    if (/(Put|Update)Item$/.test(route.request().headers()['x-amz-target'])) {
      await dowser.dynamodb('UpdateItem', {
        ...NOTE,
        AttributeUpdates: { late: { Value: { N: '1' } } },
      });
    }
    await route.continue();
  });
  await visit(address('data', { table: 'Notes', item: JSON.stringify(NOTE.Key) }));
  await field('Value of by').fill('new');
  await press('Remove spare');
  await press('Save');
  await sheetClosed(page);
  const expected = { ...NOTE.Key, by: { S: 'new' }, late: { N: '1' } };
  assert.deepEqual((await dowser.dynamodb('GetItem', NOTE)).Item, expected);
});

test('a bad value is marked with its format, and dates are read as people type them', async (t) => {
  const { page, see, press, field, stored } = await openTask(t, {
    count: integer(1),
    due: { timestampValue: '2020-01-01T00:00:00Z' },
  });
  await field('Value of count').fill('1.5');
  await press('Save');
  await see('This must be a whole number of at most 64 bits, such as 42');
  await field('Value of count').and(page.locator('[aria-invalid=true]:focus')).waitFor();
  await field('Type of count').selectOption('String');
  await field('Value of count').fill('x'.repeat(1501));
  await press('Save');
  await see('1500 bytes', page.getByRole('alert'));
  assert.equal(await field('Value of count').getAttribute('aria-invalid'), 'true');
  await field('Type of count').selectOption('Integer');
  await field('Value of count').fill(' 2 ');

  const refused = 'This must be a date';
  for (const [typed, remark] of [
    ['2030-12-31', '2030-12-31T00:00:00Z'],
    ['1/2/2030', refused],
    ['2030/1/2 3:04', '2030-01-02T03:04:00Z'],
    ['2030-02-30', refused],
    ['31.12.2030 23:59:58.5 UTC', '2030-12-31T23:59:58.5Z'],
    ['2030-01-01 25:00', refused],
    ['Dec 3rd, 2030 at 12:30 am', '2030-12-03T00:30:00Z'],
    ['3 Smarch 2030', refused],
    ['3 March 2030, 5pm +0200', '2030-03-03T17:00:00+02:00'],
  ]) {
    await field('Value of due').fill(typed);
    await see(remark, page.locator('.remark'));
  }
  await press('Save');
  await sheetClosed(page);
  assert.deepEqual(await stored(), {
    count: integer(2),
    due: { timestampValue: '2030-03-03T15:00:00Z' },
  });
});

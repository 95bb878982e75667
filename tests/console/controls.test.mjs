// The Controls page.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { holdRequests, launch, openConsole } from './harness.mjs';
import { key, tableKeyedBy } from './shop.mjs';

const browser = await launch();
after(() => browser.close());

async function tableWithItem(dowser, TableName, id, accessKey) {
  await dowser.dynamodb('CreateTable', { ...tableKeyedBy('id'), TableName }, accessKey);
  await dowser.dynamodb('PutItem', { TableName, Item: { id: { S: id } } }, accessKey);
}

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

test('an import picks one table out of several, and never merges them', async (t) => {
  const { dowser, visit, see, press, field, confirm } = await openConsole(t, browser);
  await tableWithItem(dowser, 'orders', 'an order');
  await tableWithItem(dowser, 'users', 'a user');
  await visit('controls');
  await field('Path').fill('all.jsonl');
  await press('Export');
  await see('Exported 2 tables and 2 items');
  for (const [table, outcome] of [
    ['copy', 'would be merged into copy'],
    ['orders', 'Imported 1 table and 1 item'],
  ]) {
    await field('Table').first().fill(table);
    await press('Import');
    await confirm('Import');
    await see(outcome);
  }
  const { Items } = await dowser.dynamodb('Scan', { TableName: 'orders' });
  assert.deepEqual(Items, [{ id: { S: 'an order' } }]);
});

test('an access key or a worker is exported and reset by itself', async (t) => {
  const options = ['--isolate-access-keys'];
  const { dowser, page, visit, see, press, field, confirm } = await openConsole(t, browser, {
    options,
  });
  const { worker } = await dowser.control('workers', { run: 'r', id: '1' });
  for (const owner of ['app', 'other', worker])
    await tableWithItem(dowser, 'Notes', `by ${owner}`, owner);
  const tablesOf = async (owner) => (await dowser.dynamodb('ListTables', {}, owner)).TableNames;
  await visit('controls');
  await see(`An export leaves out the tables of other and ${worker}`);
  await field('Path').fill('app.jsonl');
  await press('Export');
  await see('Exported 1 table and 1 item. Left out: the tables of other');
  assert.match(readFileSync(join(dowser.folder, 'app.jsonl'), 'utf8'), /by app/);

  await press('Reset');
  await see(`with that of app, other and ${worker}`, page.getByRole('dialog'));
  await confirm('Cancel');
  await field('Reset for').selectOption('other');
  await press('Reset');
  await confirm('Reset');
  await see('is left for other');
  assert.deepEqual([await tablesOf('app'), await tablesOf('other')], [['Notes'], []]);

  await visit('data');
  await field('Access key').selectOption(worker);
  await see(`by ${worker}`);
});

test('a question does not outlast Back, nor a notice the next action', async (t) => {
  const { page, visit, see, press, follow, field, confirm } = await openConsole(t, browser);
  await visit('queries');
  await follow('Controls');
  await field('Checkpoint name').fill('one');
  await press('Save');
  await see('Saved one');
  await press('Advance');
  await confirm('Cancel');
  assert.equal(await page.getByText('Saved one').count(), 0);
  await press('Reset');
  await see('Reset all data?');
  await page.goBack();
  await see('No queries yet');
  assert.equal(await page.getByRole('dialog').count(), 0);
});

test('a slow export says so, and is sent once', async (t) => {
  const { page, visit, see, field } = await openConsole(t, browser);
  await visit('controls');
  const release = await holdRequests(page, '**/api/export');
  await field('Path').fill('one.jsonl');
  const asked = page.waitForRequest('**/api/export');
  await page.getByRole('button', { name: 'Export' }).evaluate((button) => {
    button.click();
    button.click();
  });
  await asked;
  await see('Exporting…');
  release();
  await see('Exported nothing');
  assert.equal(release(), 1);
});

test('a fault rule is sized, removed alone, and refused if it cannot fire', async (t) => {
  const { dowser, page, visit, see, press } = await openConsole(t, browser);
  const card = page.getByRole('region', { name: 'Faults' });
  const field = (name) => card.getByLabel(name, { exact: true });
  await visit('controls');
  for (const [name, typed] of [
    ['Table', 'orders '],
    ['Probability', '0'],
  ]) {
    await field(name).fill(typed);
    await press('Add the rule');
    await field(name).and(page.locator('[aria-invalid=true]')).waitFor();
    await field(name).fill('');
  }
  await press('Add the rule');
  await see('every call');
  await field('Fault').selectOption('short-batch');
  await field('Size').fill('3');
  await press('Add the rule');
  await see('size 3');
  await press('Remove the rule unavailable');
  await page.getByText('every call').waitFor({ state: 'detached' });
  assert.deepEqual(
    (await dowser.control('faults')).faults.map(({ size }) => size),
    [3],
  );
});

test('counts follow the clock, which says how far it has moved', async (t) => {
  const { dowser, page, visit, see, press, field, confirm } = await openConsole(t, browser);
  await tableWithItem(dowser, 'Notes', 'lasting');
  const TimeToLiveSpecification = { Enabled: true, AttributeName: 'until' };
  await dowser.dynamodb('UpdateTimeToLive', { TableName: 'Notes', TimeToLiveSpecification });
  const until = { N: `${Math.round(Date.now() / 1000) + 3600}` };
  await dowser.dynamodb('PutItem', { TableName: 'Notes', Item: { id: { S: 'brief' }, until } });
  await dowser.put({ key: key('Task', 1) });
  await visit('controls');
  await field('Amount').fill('25');
  await press('Advance');
  await confirm('Advance');
  await see('1 day 1 hour ahead');
  await visit('data');
  await page.getByRole('link', { name: /^Notes ?1$/ }).waitFor();
});

// The tests of a to-do app on Google's client. Each starts from a reset and 60 seeded tasks.

import assert from 'node:assert/strict';
import { beforeEach } from 'node:test';
import { host, numbers, numbersOf, requireClient, runForEachUser } from './shared.mjs';

process.env.DATASTORE_EMULATOR_HOST = host;
const { Datastore, PropertyFilter } = requireClient('@google-cloud/datastore');
const datastore = new Datastore({ projectId: 'suite' });

/** @param {string} user @param {number} n */
const taskKey = (user, n) => datastore.key(['User', user, 'Task', n + 1]);

/** @param {string} user @param {number} n */
const task = (user, n) => ({
  key: taskKey(user, n),
  data: {
    n,
    owner: user,
    title: `Task ${n}`,
    done: n % 3 === 0,
    due: new Date(Date.UTC(2024, 0, n + 1)),
    tags: [`tag-${n % 4}`, 'all'],
    notes: 'Remember the milk. '.repeat(10),
  },
  excludeFromIndexes: ['notes'],
});

/** @param {string} user */
const tasksOf = (user) =>
  datastore.createQuery('Task').filter(new PropertyFilter('owner', '=', user));

/** @type {Record<string, (user: string) => Promise<void>>} */
const TESTS = {
  async 'creates a task with a new id'(user) {
    const key = datastore.key(['User', user, 'Draft']);
    await datastore.save({ key, data: task(user, 99).data });
    const [saved] = await datastore.get(key);
    assert.equal(saved.title, 'Task 99');
  },
  async 'refuses to insert a task twice'(user) {
    await assert.rejects(datastore.insert(task(user, 0)), { code: 6 });
  },
  async 'renames a task'(user) {
    const key = taskKey(user, 1);
    const [stored] = await datastore.get(key);
    await datastore.update({ key, data: { ...stored, title: 'Renamed' } });
    assert.equal((await datastore.get(key))[0].title, 'Renamed');
  },
  async 'deletes finished tasks'(user) {
    const finished = tasksOf(user).filter(new PropertyFilter('done', '=', true));
    const [found] = await finished.select('__key__').run();
    await datastore.delete(found.map((entity) => entity[datastore.KEY]));
    assert.equal((await tasksOf(user).run())[0].length, 20);
  },
  async 'gets several tasks at once'(user) {
    const [found] = await datastore.get(numbers(10).map((n) => taskKey(user, 5 * n)));
    assert.equal(found.length, 6);
  },
  async 'lists the open tasks that are due last'(user) {
    const open = tasksOf(user).filter(new PropertyFilter('done', '=', false));
    const [found] = await open.order('due', { descending: true }).limit(3).run();
    assert.deepEqual(numbersOf(found), [29, 28, 26]);
  },
  async 'finds tasks by tag and date'(user) {
    const [found] = await tasksOf(user)
      .filter(new PropertyFilter('tags', '=', 'tag-1'))
      .filter(new PropertyFilter('due', '<', new Date(Date.UTC(2024, 0, 12))))
      .order('due')
      .run();
    assert.deepEqual(numbersOf(found), [1, 5, 9]);
  },
  async 'pages through the tasks of a user'(user) {
    const parent = datastore.key(['User', user]);
    const query = datastore.createQuery('Task').hasAncestor(parent).order('n').limit(10);
    const seen = [];
    while (seen.length < 30) {
      const [page, { endCursor }] = await query.run();
      assert.equal(page.length, 10);
      seen.push(...page);
      query.start(endCursor);
    }
    assert.deepEqual(numbersOf(seen), numbers(30));
  },
  async 'swaps two titles in a transaction'(user) {
    const keys = [taskKey(user, 1), taskKey(user, 2)];
    const transaction = datastore.transaction();
    await transaction.run();
    const [[first, second]] = await transaction.get(keys);
    [first.title, second.title] = [second.title, first.title];
    transaction.save([first, second].map((data) => ({ key: data[datastore.KEY], data })));
    await transaction.commit();
    assert.equal((await datastore.get(keys[0]))[0].title, 'Task 2');
  },
  async 'keeps a task whose deletion is rolled back'(user) {
    const transaction = datastore.transaction();
    await transaction.run();
    await transaction.get(taskKey(user, 3));
    transaction.delete(taskKey(user, 3));
    await transaction.rollback();
    assert.ok((await datastore.get(taskKey(user, 3)))[0]);
  },
};

beforeEach(async () => {
  const response = await fetch(`http://${host}/reset`, { method: 'POST' });
  assert.ok(response.ok, await response.text());
});

runForEachUser(TESTS, (user) => datastore.save(numbers(30).map((n) => task(user, n))));

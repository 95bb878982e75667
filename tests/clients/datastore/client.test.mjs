import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Datastore, or, PropertyFilter, v1 } from '@google-cloud/datastore';

assert.match(process.env.DATASTORE_EMULATOR_HOST, /^127\.0\.0\.1:/);
const datastore = new Datastore();
const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);

test('values keep their types', async () => {
  const key = datastore.key('Value');
  const data = {
    text: 'é\0😀',
    blob: Buffer.from([0, 255]),
    when: new Date(-1),
    nothing: null,
    list: [1, 1.5, true, { inner: [] }],
  };
  await datastore.save({ key, data });
  const [stored] = await datastore.get(key);
  assert.deepEqual(stored, { ...data, [datastore.KEY]: stored[datastore.KEY] });
  assert.ok(Number.isSafeInteger(Number(key.id)));
});

test('errors keep their code and text', async () => {
  const entity = { key: datastore.key(['Twice', '100% é']), data: {} };
  await datastore.insert(entity);
  await assert.rejects(datastore.insert(entity), { code: 6, details: /name: "100% é"/ });
  const long = { key: entity.key, data: { ['é'.repeat(700)]: 'x'.repeat(1501) } };
  await assert.rejects(datastore.save(long), { code: 3, details: /longer than 1500 bytes/ });
});

test('more data than one message holds arrives in batches', async () => {
  const keys = numbers(9).map((id) => datastore.key(['Large', id]));
  const data = { text: 'x'.repeat(1_000_000) };
  await datastore.save(keys.map((key) => ({ key, data, excludeFromIndexes: ['text'] })));
  assert.equal((await datastore.get(keys))[0].length, 9);
  assert.equal((await datastore.createQuery('Large').run())[0].length, 9);
  const tooMuch = [...keys, ...keys].map((_, id) => ({
    key: datastore.key(['Large', id + 1]),
    data,
    excludeFromIndexes: ['text'],
  }));
  await assert.rejects(datastore.save(tooMuch), { code: 3, details: /payload size exceeds/ });
});

test('queries page, skip and aggregate', async () => {
  await datastore.save(numbers(700).map((n) => ({ key: datastore.key(['N', n]), data: { n } })));
  const [page] = await datastore.createQuery('N').order('n').offset(10).limit(650).run();
  assert.deepEqual(
    page.map((entity) => entity.n),
    numbers(660).slice(10),
  );

  const ends = or([new PropertyFilter('n', '<', 3), new PropertyFilter('n', 'IN', [699, 700])]);
  const totals = datastore.createAggregationQuery(datastore.createQuery('N').filter(ends));
  assert.deepEqual((await totals.count('count').sum('n', 'sum').run())[0], [
    { count: 4, sum: 1402 },
  ]);
});

test('thousands of calls share one connection', async () => {
  const found = await Promise.all(numbers(3000).map((n) => datastore.get(datastore.key(['N', n]))));
  assert.equal(found.filter(([entity]) => entity).length, 700);
});

test('ten clients increment one entity and lose nothing', async () => {
  const key = datastore.key(['Counter', 1]);
  await datastore.save({ key, data: { count: 0 } });
  const increment = async () => {
    const transaction = datastore.transaction();
    const [{ count }] = await transaction.get(key);
    transaction.save({ key, data: { count: count + 1 } });
    await transaction.commit().catch((error) => {
      assert.equal(error.code, 10);
      return increment();
    });
  };
  await Promise.all(
    numbers(10).map(async () => {
      for (let round = 0; round < 5; round++) await increment();
    }),
  );
  assert.equal((await datastore.get(key))[0].count, 50);
});

test('the admin API creates and lists indexes', async () => {
  const { servicePath, port, sslCreds } = datastore.options;
  const admin = new v1.DatastoreAdminClient({ servicePath, port, sslCreds, projectId: 'test' });
  const properties = ['a', 'b'].map((name) => ({ name, direction: 'DESCENDING' }));
  const [operation] = await admin.createIndex({
    projectId: 'test',
    index: { kind: 'Declared', ancestor: 'NONE', properties },
  });
  const [created] = await operation.promise();
  const [metadata] = await datastore.index(created.indexId).getMetadata();
  assert.deepEqual([metadata.kind, metadata.state], ['Declared', 'READY']);
});

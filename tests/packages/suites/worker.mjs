// One test file's tests. Several copies run at once, under Jest or under Vitest.

import assert from 'node:assert/strict';

const { DOWSER_URL, DATASTORE_PROJECT_ID, AWS_ACCESS_KEY_ID } = process.env;

async function post(path, body, headers) {
  const response = await fetch(DOWSER_URL + path, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });
  return response.json();
}

const datastore = (verb, body) => post(`/v1/projects/${DATASTORE_PROJECT_ID}:${verb}`, body);
const dynamodb = (operation, body) =>
  post('/', body, {
    'X-Amz-Target': `DynamoDB_20120810.${operation}`,
    Authorization: `AWS4-HMAC-SHA256 Credential=${AWS_ACCESS_KEY_ID}/20300101/us-east-1/dynamodb/aws4_request, SignedHeaders=host, Signature=0`,
  });
const query = (queryString) => datastore('runQuery', { gqlQuery: { queryString } });

async function write(id) {
  const upsert = { key: { path: [{ kind: 'Note', name: id }] } };
  await datastore('commit', { mode: 'NON_TRANSACTIONAL', mutations: [{ upsert }] });
  await dynamodb('PutItem', { TableName: 'notes', Item: { id: { S: id } } });
}

async function assertStored(ids) {
  const entities = (await query('SELECT * FROM Note')).batch.entityResults ?? [];
  const { Items } = await dynamodb('Scan', { TableName: 'notes' });
  assert.equal(entities.map(({ entity }) => entity.key.path[0].name).join(), ids.join());
  assert.equal(
    Items.map((item) => item.id.S)
      .sort()
      .join(),
    ids.join(),
  );
}

export function defineTests(test, dowser, kind) {
  test('starts from the seed, and sees only its own writes', async () => {
    await assertStored(['seed']);
    await write(kind);
    await new Promise((resolve) => setTimeout(resolve, 200));
    await assertStored([kind, 'seed']);
  });

  test('returns to a checkpoint, and to the seed', async () => {
    await dowser.checkpoint('one note');
    await write('later');
    await dowser.restore('one note');
    await assertStored([kind, 'seed']);
    await dowser.reset();
    await assertStored(['seed']);
  });

  test('meets its own faults', async () => {
    await dowser.addFault({ fault: 'unavailable' });
    assert.equal((await query('SELECT * FROM Note')).error.status, 'UNAVAILABLE');
    assert.match((await dynamodb('ListTables', {})).__type, /ServiceUnavailable/);
    await dowser.clearFaults();
    await assertStored(['seed']);
    await assert.rejects(dowser.addFault({ fault: 'latency', table: 'notes' }), /milliseconds/);
  });

  test('swallows a refusal, and leaves a mess for the next file', async () => {
    await query(`SELECT * FROM ${kind} ORDER BY a, b`);
    await write('mess');
    await dowser.addFault({ fault: 'throttle', table: 'notes' });
  });
}

import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import * as dynamodb from '@aws-sdk/client-dynamodb';
import { DynamoDBStreams } from '@aws-sdk/client-dynamodb-streams';
import { DynamoDBDocument, paginateQuery } from '@aws-sdk/lib-dynamodb';

const endpoint = process.env.AWS_ENDPOINT_URL;
assert.match(endpoint ?? '', /^http:\/\/127\.0\.0\.1:/, 'run these through test_javascript.py');

const client = new dynamodb.DynamoDB({ endpoint });
const documents = DynamoDBDocument.from(new dynamodb.DynamoDB({ endpoint }));
const TableName = 'accounts';

before(async () => {
  await client.createTable({
    TableName,
    BillingMode: 'PAY_PER_REQUEST',
    KeySchema: [
      { AttributeName: 'bank', KeyType: 'HASH' },
      { AttributeName: 'id', KeyType: 'RANGE' },
    ],
    AttributeDefinitions: [
      { AttributeName: 'bank', AttributeType: 'S' },
      { AttributeName: 'id', AttributeType: 'N' },
    ],
    StreamSpecification: { StreamEnabled: true, StreamViewType: 'NEW_IMAGE' },
  });
  await dynamodb.waitUntilTableExists({ client, maxWaitTime: 30 }, { TableName });
});

test('documents come back as they were put', async () => {
  const Key = { bank: 'types', id: 1 };
  const Item = {
    ...Key,
    big: 10n ** 30n,
    tags: new Set(['a']),
    parts: [null, { ok: true }],
  };
  await documents.put({
    TableName,
    Item: { ...Item, bytes: Uint8Array.of(0, 255) },
  });
  const { bytes, ...rest } = (await documents.get({ TableName, Key })).Item;
  assert.deepEqual([rest, [...bytes]], [Item, [0, 255]]);
});

test('a paginator reads a partition backwards', async () => {
  const ids = [-1, 2, 10, 10.5, 11];
  const puts = ids.map((id) => ({
    PutRequest: { Item: { bank: 'pages', id } },
  }));
  await documents.batchWrite({ RequestItems: { [TableName]: puts } });
  const query = {
    TableName,
    KeyConditionExpression: 'bank = :bank',
    ExpressionAttributeValues: { ':bank': 'pages' },
    ScanIndexForward: false,
  };
  const found = [];
  for await (const page of paginateQuery({ client: documents, pageSize: 2 }, query)) {
    found.push(...page.Items.map((item) => item.id));
  }
  assert.deepEqual(found, ids.reverse());
});

test('concurrent transfers never overdraw', async () => {
  const bank = 'transfers';
  await documents.put({ TableName, Item: { bank, id: 1, balance: 10 } });
  const add = (id, amount, ConditionExpression) => ({
    Update: {
      TableName,
      Key: { bank, id },
      UpdateExpression: 'ADD balance :amount',
      ConditionExpression,
      ExpressionAttributeValues: {
        ':amount': amount,
        ...(ConditionExpression && { ':zero': 0 }),
      },
    },
  });
  const transfer = () =>
    documents.transactWrite({
      TransactItems: [add(1, -1, 'balance > :zero'), add(2, 1)],
    });
  const outcomes = await Promise.allSettled(Array.from({ length: 15 }, transfer));

  const refusals = outcomes.filter(({ status }) => status === 'rejected');
  assert.equal(refusals.length, 5);
  assert.ok(refusals[0].reason instanceof dynamodb.TransactionCanceledException);
  const codes = refusals[0].reason.CancellationReasons.map(({ Code }) => Code);
  assert.deepEqual(codes, ['ConditionalCheckFailed', 'None']);
  const { Items } = await documents.executeStatement({
    Statement: `SELECT balance FROM "${TableName}" WHERE bank = ?`,
    Parameters: [bank],
  });
  assert.deepEqual(Items, [{ balance: 0 }, { balance: 10 }]);
});

test('a stream reader sees what is written after it starts', async () => {
  const streams = new DynamoDBStreams({ endpoint });
  const StreamArn = (await client.describeTable({ TableName })).Table.LatestStreamArn;
  const [{ ShardId }] = (await streams.describeStream({ StreamArn })).StreamDescription.Shards;
  const start = await streams.getShardIterator({
    StreamArn,
    ShardId,
    ShardIteratorType: 'LATEST',
  });
  await documents.put({ TableName, Item: { bank: 'streams', id: 1 } });
  const { Records } = await streams.getRecords({
    ShardIterator: start.ShardIterator,
  });
  assert.deepEqual(
    Records.map((record) => record.dynamodb.NewImage),
    [{ bank: { S: 'streams' }, id: { N: '1' } }],
  );
  assert.ok(Date.now() - Records[0].dynamodb.ApproximateCreationDateTime < 60_000);
});

// The tests of a shop on the AWS SDK. Each starts from a new table and 50 seeded orders.
// With the argument `transactions`, two tests in ten use those instead of single calls.

import assert from 'node:assert/strict';
import { afterEach, beforeEach } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { host, numbers, numbersOf, requireClient, runForEachUser } from './shared.mjs';

const { DynamoDB } = requireClient('@aws-sdk/client-dynamodb');
const { DynamoDBDocument, paginateQuery } = requireClient('@aws-sdk/lib-dynamodb');
const client = new DynamoDB({ endpoint: `http://${host}` });
const documents = DynamoDBDocument.from(client);
const TableName = 'orders';

/** @param {string} partition */
const keySchema = (partition) => [
  { AttributeName: partition, KeyType: 'HASH' },
  { AttributeName: 'n', KeyType: 'RANGE' },
];

const TABLE = {
  TableName,
  BillingMode: 'PAY_PER_REQUEST',
  KeySchema: keySchema('customer'),
  AttributeDefinitions: [
    { AttributeName: 'customer', AttributeType: 'S' },
    { AttributeName: 'stage', AttributeType: 'S' },
    { AttributeName: 'n', AttributeType: 'N' },
  ],
  GlobalSecondaryIndexes: [
    { IndexName: 'by-stage', KeySchema: keySchema('stage'), Projection: { ProjectionType: 'ALL' } },
  ],
};

/** @param {string} customer @param {number} n */
const order = (customer, n) => ({
  customer,
  n,
  stage: n % 5 === 0 ? 'open' : 'sent',
  price: 10 * n,
  articles: [{ sku: `sku-${n}`, amount: 2 }],
  address: { city: 'Oslo', street: 'Storgata 1' },
});

/** @param {string} customer @param {number} n */
const at = (customer, n) => ({ TableName, Key: { customer, n } });

/** @param {string} customer @param {number} n @param {number} change */
const repricing = (customer, n, change) => ({
  ...at(customer, n),
  UpdateExpression: 'SET price = price + :change',
  ConditionExpression: 'price >= :least',
  ExpressionAttributeValues: { ':change': change, ':least': -change },
});

/** @param {string} customer */
const ordersOf = (customer) => ({
  TableName,
  KeyConditionExpression: 'customer = :customer',
  ExpressionAttributeValues: { ':customer': customer },
});

/** @param {string} customer @param {number} n */
const priceOf = async (customer, n) => (await documents.get(at(customer, n))).Item.price;

/** Polls, because the SDK's waiters sleep for whole seconds. @param {string} wanted */
async function awaitStatus(wanted) {
  const status = () =>
    client.describeTable({ TableName }).then(
      ({ Table }) => Table.TableStatus,
      (error) => (error.name === 'ResourceNotFoundException' ? 'GONE' : Promise.reject(error)),
    );
  while ((await status()) !== wanted) await setTimeout(1);
}

/** Makes all the updates, in one transaction or one by one. @param {object[]} updates */
async function updateAll(updates) {
  if (process.argv.includes('transactions')) {
    await documents.transactWrite({ TransactItems: updates.map((Update) => ({ Update })) });
  } else {
    for (const update of updates) await documents.update(update);
  }
}

/** @type {Record<string, (customer: string) => Promise<void>>} */
const TESTS = {
  async 'places an order'(customer) {
    await documents.put({ TableName, Item: order(customer, 99) });
    assert.deepEqual((await documents.get(at(customer, 99))).Item, order(customer, 99));
  },
  async 'refuses to place an order twice'(customer) {
    const ConditionExpression = 'attribute_not_exists(n)';
    const put = documents.put({ TableName, Item: order(customer, 0), ConditionExpression });
    await assert.rejects(put, { name: 'ConditionalCheckFailedException' });
  },
  async 'changes an address'(customer) {
    const { Attributes } = await documents.update({
      ...at(customer, 1),
      UpdateExpression: 'SET address.city = :city',
      ExpressionAttributeValues: { ':city': 'Bergen' },
      ReturnValues: 'ALL_NEW',
    });
    assert.deepEqual(Attributes.address, { city: 'Bergen', street: 'Storgata 1' });
  },
  async 'cancels an order'(customer) {
    await documents.delete(at(customer, 2));
    assert.equal((await documents.query(ordersOf(customer))).Count, 24);
  },
  async 'gets several orders at once'(customer) {
    const Keys = numbers(10).map((n) => ({ customer, n: 5 * n }));
    const { Responses } = await documents.batchGet({ RequestItems: { [TableName]: { Keys } } });
    assert.equal(Responses[TableName].length, 5);
  },
  async 'pages through the orders, latest first'(customer) {
    const query = { ...ordersOf(customer), ScanIndexForward: false };
    const seen = [];
    for await (const page of paginateQuery({ client: documents, pageSize: 10 }, query)) {
      seen.push(...page.Items);
    }
    assert.deepEqual(numbersOf(seen), numbers(25).reverse());
  },
  async 'lists open orders from the index'() {
    const { Items } = await documents.query({
      TableName,
      IndexName: 'by-stage',
      KeyConditionExpression: 'stage = :stage AND n > :n',
      ExpressionAttributeValues: { ':stage': 'open', ':n': 10 },
    });
    assert.deepEqual(numbersOf(Items), [15, 15, 20, 20]);
  },
  async 'scans for dear orders'() {
    const filter = { FilterExpression: 'price > :p', ExpressionAttributeValues: { ':p': 200 } };
    assert.equal((await documents.scan({ TableName, ...filter })).Count, 8);
  },
  async 'moves a discount between orders'(customer) {
    await updateAll([repricing(customer, 3, -5), repricing(customer, 4, 5)]);
    assert.deepEqual([await priceOf(customer, 3), await priceOf(customer, 4)], [25, 45]);
  },
  async 'refuses a discount above the price'(customer) {
    const updating = updateAll([repricing(customer, 3, -50), repricing(customer, 4, 50)]);
    await assert.rejects(updating, { name: /ConditionalCheckFailed|TransactionCanceled/ });
    assert.equal(await priceOf(customer, 4), 40);
  },
};

beforeEach(async () => {
  await client.createTable(TABLE);
  await awaitStatus('ACTIVE');
});

afterEach(async () => {
  await client.deleteTable({ TableName });
  await awaitStatus('GONE');
});

runForEachUser(TESTS, async (customer) => {
  const puts = numbers(25).map((n) => ({ PutRequest: { Item: order(customer, n) } }));
  await documents.batchWrite({ RequestItems: { [TableName]: puts } });
});

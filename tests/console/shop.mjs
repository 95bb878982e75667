// A small shop's data and calls, with some of the mistakes that the advisor finds.

export const INDEXES = `indexes:
- kind: Product
  properties:
  - name: colours
  - name: tags
  - name: price
- kind: Product
  properties:
  - name: brand
  - name: rating
    direction: desc
- kind: Product
  properties:
  - name: supplier
  - name: added
- kind: Review
  ancestor: true
  properties:
  - name: posted
    direction: desc
`;

export const text = (stringValue) => ({ stringValue });
export const integer = (value) => ({ integerValue: String(value) });
export const texts = (...values) => ({ arrayValue: { values: values.map(text) } });

export function key(...path) {
  const element = (kind, id) => (typeof id === 'number' ? { kind, id } : { kind, name: id });
  return { path: path.flatMap((kind, at) => (at % 2 ? [] : element(kind, path[at + 1]))) };
}

const NAMES = [
  'Trail jacket',
  'Camp stove',
  'Dry bag',
  'Head torch',
  'Wool socks',
  'Tarp',
  'Flask',
];
const BRANDS = ['Fjell', 'Northway', 'Tern'];

function product(n) {
  return {
    key: key('Product', `p-${1000 + n}`),
    properties: {
      name: text(NAMES[n % 7]),
      brand: text(BRANDS[n % 3]),
      price: integer(900 + ((n * 731) % 9000)),
      rating: { doubleValue: 3 + ((n * 7) % 20) / 10 },
      colours: texts(...['moss', 'slate', 'rust'].slice(n % 2)),
      tags: texts(...['hiking', 'light', 'sale', 'waterproof'].slice(n % 3)),
      notes: { stringValue: 'Ships in two days', excludeFromIndexes: true },
      supplier: { keyValue: key('Supplier', 1 + (n % 2)) },
    },
  };
}

function review(n) {
  const posted = { timestampValue: new Date(Date.UTC(2026, (n * 5) % 12, 1 + n)).toISOString() };
  return {
    key: key('Product', 'p-1000', 'Review', n + 1),
    properties: { posted, stars: integer(5) },
  };
}

export const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

export async function fillDatastore(dowser) {
  await dowser.put(
    ...times(120, (n) => product((n * 49) % 120)),
    ...times(12, review),
    ...times(2, (n) => ({ key: key('Supplier', n + 1), properties: { name: text(BRANDS[n]) } })),
  );
  const queries = [
    [42, "* FROM Product WHERE brand = 'Tern' ORDER BY rating DESC LIMIT 10"],
    [27, "* FROM Review WHERE __key__ HAS ANCESTOR KEY(Product, 'p-1000') ORDER BY posted DESC"],
    [16, "* FROM Product WHERE colours = 'moss' AND tags = 'sale' ORDER BY price LIMIT 20"],
    [9, "* FROM Product WHERE brand = 'Fjell' AND price < 4000"],
    [6, '* FROM Product ORDER BY name LIMIT 10 OFFSET 100'],
    [2, "__key__ FROM Product WHERE notes = 'fragile'"],
  ];
  for (const [count, query] of queries) {
    await Promise.all(times(count, () => dowser.gql(`SELECT ${query}`)));
  }
}

export async function fillDynamoDb(dowser) {
  const TableName = 'Orders';
  const keys = (...names) =>
    names.map((AttributeName, at) => ({ AttributeName, KeyType: at ? 'RANGE' : 'HASH' }));
  await dowser.dynamodb('CreateTable', {
    TableName,
    BillingMode: 'PAY_PER_REQUEST',
    KeySchema: keys('customer', 'order'),
    AttributeDefinitions: Object.entries({ customer: 'S', order: 'N', status: 'S' }).map(
      ([AttributeName, AttributeType]) => ({ AttributeName, AttributeType }),
    ),
    GlobalSecondaryIndexes: [
      { IndexName: 'ByStatus', KeySchema: keys('status'), Projection: { ProjectionType: 'ALL' } },
    ],
  });
  const order = (n) => ({
    customer: { S: `c-${Math.floor(24 / (1 + (n % 24)))}` },
    order: { N: String(5000 + n) },
    status: { S: n % 6 ? 'shipped' : 'open' },
    total: { N: String((1250 + n * 317) / 100) },
    coupon: n % 40 ? { NULL: true } : { S: 'SPRING' },
    lines: { L: [{ M: { sku: { S: `p-${1000 + n}` }, count: { N: '2' } } }] },
  });
  await Promise.all(times(120, (n) => dowser.dynamodb('PutItem', { TableName, Item: order(n) })));
  const read = (count, operation, name, value, request) =>
    times(count, () =>
      dowser.dynamodb(operation, {
        TableName,
        [operation === 'Scan' ? 'FilterExpression' : 'KeyConditionExpression']: '#n = :v',
        ExpressionAttributeNames: { '#n': name },
        ExpressionAttributeValues: { ':v': { S: value } },
        ...request,
      }),
    );
  await Promise.all([
    ...read(35, 'Query', 'customer', 'c-2', { ScanIndexForward: false }),
    ...read(12, 'Query', 'status', 'open', { IndexName: 'ByStatus' }),
    ...read(8, 'Scan', 'coupon', 'SPRING'),
  ]);
}

export const tableKeyedBy = (AttributeName) => ({
  TableName: 'Notes',
  BillingMode: 'PAY_PER_REQUEST',
  KeySchema: [{ AttributeName, KeyType: 'HASH' }],
  AttributeDefinitions: [{ AttributeName, AttributeType: 'S' }],
});

export const SHOP = { options: ['--no-index-updates'], indexes: INDEXES };

/** One table for users and their orders, whose index has a constant partition key for orders. */
export async function fillSingleTable(dowser) {
  const TableName = 'App';
  const keys = (prefix) => [
    { AttributeName: `${prefix}PK`, KeyType: 'HASH' },
    { AttributeName: `${prefix}SK`, KeyType: 'RANGE' },
  ];
  const strings = (values) =>
    Object.fromEntries(Object.entries(values).map(([name, S]) => [name, { S }]));
  await dowser.dynamodb('CreateTable', {
    TableName,
    BillingMode: 'PAY_PER_REQUEST',
    KeySchema: keys(''),
    AttributeDefinitions: [...keys(''), ...keys('GSI1')].map(({ AttributeName }) => ({
      AttributeName,
      AttributeType: 'S',
    })),
    GlobalSecondaryIndexes: [
      { IndexName: 'GSI1', KeySchema: keys('GSI1'), Projection: { ProjectionType: 'ALL' } },
    ],
  });
  const put = (values) => dowser.dynamodb('PutItem', { TableName, Item: strings(values) });
  for (const n of times(6, (at) => at)) {
    const [userId, orderId] = [`u${n}x`, `o${n}x`];
    const [PK, order] = [`USER#${userId}`, `ORDER#${orderId}`];
    await put({ PK, SK: 'PROFILE', type: 'User', userId });
    await put({ PK, SK: order, GSI1PK: 'ORDERS', GSI1SK: order, type: 'Order', userId, orderId });
  }
  await dowser.dynamodb('GetItem', { TableName, Key: strings({ PK: 'USER#u1x', SK: 'PROFILE' }) });
  await dowser.dynamodb('Query', {
    TableName,
    IndexName: 'GSI1',
    KeyConditionExpression: 'GSI1PK = :all',
    ExpressionAttributeValues: strings({ ':all': 'ORDERS' }),
  });
}

// An app whose every query stands on a line that ends in its kind or attribute.

import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { DynamoDBDocument } from '@aws-sdk/lib-dynamodb';
import { Datastore } from '@google-cloud/datastore';

const datastore = new Datastore();
const sorted = (kind) => datastore.createQuery(kind).order('a').order('b');
export const documents = DynamoDBDocument.from(new DynamoDBClient({}));

export async function awaited() {
  await datastore.save({ key: datastore.key(['Awaited', 1]), data: { a: 1, b: 1 } });
  await datastore.runQuery(sorted('Awaited')); // Awaited
}

export function streamed() {
  const stream = sorted('Streamed').runStream(); // Streamed
  return new Promise((resolve) => stream.on('end', resolve).resume());
}

export async function transacted() {
  const transaction = datastore.transaction();
  await new Promise((resolve) => transaction.runQuery(sorted('Called'), resolve)); // Called
  await transaction.commit();
}

export function scanned() {
  return documents.scan({ TableName: 'notes', FilterExpression: 'attribute_exists(sdk)' }); // sdk
}

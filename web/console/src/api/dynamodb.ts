// DynamoDB's API. Numbers travel as strings, so all their 38 digits survive.

import { accessKey } from './account';
import { call } from './http';

export type AttributeValue = Record<string, unknown>;
export type Item = Record<string, AttributeValue>;

export interface Keyed {
  KeySchema: { AttributeName: string; KeyType: 'HASH' | 'RANGE' }[];
  ItemCount: number;
}

export interface SecondaryIndex extends Keyed {
  IndexName: string;
  IndexSizeBytes: number;
  Projection: { ProjectionType: string };
}

export interface Table extends Keyed {
  TableName: string;
  TableSizeBytes: number;
  AttributeDefinitions: { AttributeName: string; AttributeType: string }[];
  GlobalSecondaryIndexes?: SecondaryIndex[];
  LocalSecondaryIndexes?: SecondaryIndex[];
}

export function dynamodb<T>(operation: string, body: object): Promise<T> {
  return call('POST', '/', body, {
    'Content-Type': 'application/x-amz-json-1.0',
    'X-Amz-Target': `DynamoDB_20120810.${operation}`,
    Authorization: `AWS4-HMAC-SHA256 Credential=${accessKey()}/`,
  });
}

export async function describeTable(TableName: string): Promise<Table> {
  return (await dynamodb<{ Table: Table }>('DescribeTable', { TableName })).Table;
}

export async function getItem(TableName: string, Key: Item): Promise<Item | undefined> {
  return (await dynamodb<{ Item?: Item }>('GetItem', { TableName, Key, ConsistentRead: true }))
    .Item;
}

export function indexesOf(table: Table): SecondaryIndex[] {
  return [...(table.GlobalSecondaryIndexes ?? []), ...(table.LocalSecondaryIndexes ?? [])];
}

export function keyNames({ KeySchema }: Keyed, type?: 'HASH' | 'RANGE'): string[] {
  return KeySchema.filter((key) => !type || key.KeyType === type).map((key) => key.AttributeName);
}

export function pick(item: Item, names: string[]): Item {
  return Object.fromEntries(names.map((name) => [name, item[name]]));
}

// Datastore's REST API. Integers travel as strings, so none passes through a double.

import { call } from './http';

export interface Partition {
  project: string;
  database: string;
  namespace: string;
}

export interface PathElement {
  kind: string;
  id?: string;
  name?: string;
}

export interface Key {
  partitionId?: { projectId?: string; databaseId?: string; namespaceId?: string };
  path?: PathElement[];
}

export interface Value {
  excludeFromIndexes?: boolean;
  meaning?: number;
  arrayValue?: { values?: Value[] };
  entityValue?: Entity;
  keyValue?: Key;
  geoPointValue?: { latitude?: number; longitude?: number };
  [type: string]: unknown;
}

export interface Entity {
  key?: Key;
  properties?: Record<string, Value>;
}

export interface EntityResult {
  entity: Entity & { key: Key };
  version?: string;
  updateTime?: string;
  cursor?: string;
}

export interface Query {
  limit?: number;
  offset?: number;
  startCursor?: string;
  [part: string]: unknown;
}

export interface ExecutionStats {
  readOperations?: string;
  debugStats?: { index_entries_scanned?: string };
}

export interface QueryAnswer {
  query?: Query;
  batch?: {
    entityResults?: EntityResult[];
    aggregationResults?: { aggregateProperties: Record<string, Value> }[];
    skippedResults?: number;
    endCursor?: string;
    moreResults: string;
  };
  explainMetrics?: { executionStats?: ExecutionStats };
}

export function partitionOf({ partitionId: id }: Key): Partition {
  return {
    project: id?.projectId ?? '',
    database: id?.databaseId ?? '',
    namespace: id?.namespaceId ?? '',
  };
}

export function keyIn(partition: Partition, path?: PathElement[]): Key {
  const { project: projectId, database: databaseId, namespace: namespaceId } = partition;
  return { partitionId: { projectId, databaseId, namespaceId }, path };
}

function request<T>({ project, database }: Partition, verb: string, body: object): Promise<T> {
  const path = `/v1/projects/${encodeURIComponent(project)}:${verb}`;
  return call('POST', path, { databaseId: database, ...body });
}

export function runQuery(partition: Partition, body: object, verb = 'runQuery') {
  const { partitionId } = keyIn(partition);
  return request<QueryAnswer>(partition, verb, { partitionId, ...body });
}

export async function lookup(key: Key): Promise<EntityResult | undefined> {
  const body = { keys: [key] };
  return (await request<{ found?: EntityResult[] }>(partitionOf(key), 'lookup', body)).found?.[0];
}

export async function mutate(key: Key, mutation: object): Promise<void> {
  type Answer = { mutationResults: { conflictDetected?: boolean }[] };
  const body = { mode: 'NON_TRANSACTIONAL', mutations: [mutation] };
  const [result] = (await request<Answer>(partitionOf(key), 'commit', body)).mutationResults;
  if (result.conflictDetected) {
    throw new Error('This entity has changed since it was opened. Nothing was written.');
  }
}

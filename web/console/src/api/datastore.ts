// Datastore's REST API. Integers travel as strings, so none passes through a double.

import { Conflict, call } from './http';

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

/** Returns the key, with the id that was chosen if it lacked one. */
export async function mutate(key: Key, mutation: object): Promise<Key> {
  type Answer = { mutationResults: { key?: Key; conflictDetected?: boolean }[] };
  const body = { mode: 'NON_TRANSACTIONAL', mutations: [mutation] };
  const [result] = (await request<Answer>(partitionOf(key), 'commit', body)).mutationResults;
  if (result.conflictDetected) throw new Conflict('entity');
  return result.key ?? key;
}

/** One batch of a kind's keys, and the cursor of the next. */
export async function keysOf(partition: Partition, kind: string, page: Query) {
  const projection = [{ property: { name: '__key__' } }];
  const query = { kind: [{ name: kind }], projection, ...page };
  const { batch } = await runQuery(partition, { query });
  return {
    keys: batch?.entityResults?.map((result) => result.entity.key) ?? [],
    next: batch?.moreResults === 'NO_MORE_RESULTS' ? undefined : batch?.endCursor,
  };
}

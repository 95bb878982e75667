// The control API's calls and answers. docs/http-api.md introduces them.

import { messageOf } from '../lib/load';
import { type Params, queryString } from '../lib/route';
import { accessKey, followAccessKeys } from './account';
import type { Key, Partition } from './datastore';
import { call } from './http';

export function control<T>(method: string, path: string, body?: unknown): Promise<T> {
  return call(method, `/_dowser/api/${path}`, body);
}

function get<T>(path: string, params: Params = {}): Promise<T> {
  return control('GET', path + queryString(params));
}

export interface Index {
  kind: string;
  ancestor: boolean;
  properties: { name: string; direction: 'asc' | 'desc'; dimension?: number }[];
}

export interface Origin {
  test?: string;
  file?: string;
  line?: number;
}

export interface Plan {
  query: string;
  verdict: 'served' | 'disputed' | 'unserved';
  indexes: Index[];
  missing: Index[];
}

export interface QueryShape extends Plan {
  api: 'datastore';
  subject: string;
  count: number;
  refused: number;
  entries_read: number;
  results: number;
  billed_reads: number;
  last_seen: number;
  origins?: Origin[];
  shape: { counted?: boolean; aggregated?: string[] };
}

export interface AccessShape {
  api: 'dynamodb';
  subject: string;
  query: string;
  write: boolean;
  entity_types: string[];
  count: number;
  items_read: number;
  items_returned: number;
  table_units: number;
  index_units: Record<string, number>;
  last_seen: number;
  origins?: Origin[];
  shape: {
    operation: string;
    kind: string;
    index?: string;
    update?: { attribute: string }[];
    count_only?: boolean;
  };
}

export interface DeclaredIndex {
  index: Index;
  line: number;
  kept: boolean;
  /** Production might want it for a query whose rule is not certain. */
  in_doubt: boolean;
  shapes: number;
  uses: number;
  writes: number;
  entries_per_write: number;
  exploding: boolean;
}

export interface IndexFile {
  file: string;
  problem: string;
  indexes: DeclaredIndex[];
}

export interface CompositeEntries {
  index: Index;
  entries: number;
  bytes: number;
  values: string[][];
}

export interface Entries {
  limit: number;
  properties: { name: string; values: number }[];
  composite: CompositeEntries[];
}

export interface KindEntry extends Partition {
  kind: string;
  count: number;
}

export interface Catalogue {
  kinds: KindEntry[];
  tables: { table: string; count: number }[];
  /** Those that have tables of their own. */
  access_keys: string[];
  workers: string[];
}

export interface Finding {
  id: string;
  rule: string;
  severity: 'error' | 'warning' | 'note';
  api: string;
  subject: string;
  message: string;
  file?: string;
  line?: number;
  origins?: Origin[];
  evidence: { queries?: string[]; [name: string]: unknown };
  fix: {
    advice: string;
    snippet?: string;
    commands: string[];
    caution?: string;
    lost_queries?: string[];
    add?: Index[];
    remove?: Index[];
    update_table?: object[];
    [form: string]: unknown;
  };
}

export interface Suggestion {
  file: string;
  before: string;
  after: string;
  added: number;
  removed: number;
  reasons: string[];
  commands: string[];
  caution: string;
  terraform?: string;
}

export interface Scan {
  /** False under --no-source. */
  scanned: boolean;
  queries: number;
  unresolved: number;
}

export interface KeyCounts {
  total: number;
  top: { key: string[]; count: number }[];
}

export interface Spread {
  keys: number;
  items: KeyCounts;
  writes: KeyCounts;
}

export async function getCatalogue(): Promise<Catalogue> {
  const asked = accessKey();
  const catalogue = await get<Catalogue>('catalogue', { access_key: asked });
  followAccessKeys(catalogue.access_keys, catalogue.workers);
  return accessKey() === asked ? catalogue : getCatalogue();
}

export const getIndexFile = () => get<IndexFile>('indexes');
export const scanSource = () => control<Scan>('POST', 'scan');
export const getEntries = (key: Key) => control<Entries>('POST', 'entries', key);
export const getSpread = (table: string, index?: string) =>
  get<Spread>('spread', { table, index, access_key: accessKey() });
export const explainGql = (gql: string) => get<Plan & { reasons: string[] }>('explain', { gql });

/** The key of the entity with the most entries in the index that is declared at `line`. */
export const getHeaviest = (line: string) => get<Key>('heaviest', { line });

/** Rests on the last scan of the source too. A server that has been restarted needs a new one. */
function getWithSource<T>(path: string, params: Params = {}): Promise<T> {
  const ask = () => get<T>(path, { ...params, source: 'true' });
  return ask().catch((error) => {
    if (messageOf(error) !== 'scan the source first') throw error;
    return scanSource().then(ask);
  });
}

export async function getFindings(): Promise<Finding[]> {
  return (await getWithSource<{ findings: Finding[] }>('report')).findings;
}

export function getSuggestion(aims: { minimal?: string; prune?: string; finding?: string }) {
  return getWithSource<Suggestion>('suggestion', aims);
}

export async function getLoggedShapes() {
  return (await get<{ shapes: (QueryShape | AccessShape)[] }>('shapes')).shapes;
}

export function explainPartiql(partiql: string) {
  return get<{ access: 'query' | 'scan' | 'write'; reasons: string[] }>('explain', {
    partiql,
    access_key: accessKey(),
  });
}

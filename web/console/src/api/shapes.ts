// The logged shapes of both APIs, in one form.

import { distinct, sum } from '../lib/format';
import { getLog, getQueryShapes, type Index, type LogRecord, type QueryShape } from './control';

/** What answers a shape, or is lacking. */
export interface Server {
  id: string;
  state: 'declared' | 'built-in' | 'scan' | 'missing';
  index?: Index;
  label?: string;
}

export interface Shape {
  id: string;
  api: 'datastore' | 'dynamodb';
  subject: string;
  text: string;
  write: boolean;
  servers: Server[];
  verdict: QueryShape['verdict'];
  count: number;
  refused: number;
  read: number;
  /** Undefined where it says nothing of waste: for writes and aggregations. */
  returned?: number;
  cost: number;
  unit: 'reads' | 'RCU' | 'WCU';
  /** Capacity units by the index that was charged; the table's own are under ''. */
  charges: Map<string, number>;
  lastSeen: number;
}

export function indexServer(index: Index, state: Server['state']): Server {
  return { id: state + JSON.stringify(index), state, index };
}

// The log has sums only, so this is an estimate of https://cloud.google.com/datastore/pricing.
function billedReads({ shape, count, refused, entries_read, results, max_offset }: QueryShape) {
  const least = count - refused;
  if (shape.counted || shape.aggregated) return Math.max(least, Math.ceil(entries_read / 1000));
  if (shape.vector_property) return Math.max(least, results + Math.ceil(entries_read / 100));
  if (shape.keys_only || (shape.projection && !shape.distinct_on)) return least;
  return Math.max(least, max_offset > 0 ? entries_read : results);
}

function fromDatastore(logged: QueryShape): Shape {
  const servers = [
    ...logged.indexes.map((index) => indexServer(index, 'declared')),
    ...logged.missing.map((index) => indexServer(index, 'missing')),
  ];
  const builtIn: Server = { id: 'built-in', state: 'built-in', label: 'Built-in indexes' };
  return {
    id: JSON.stringify(logged.shape),
    api: 'datastore',
    subject: logged.subject,
    text: logged.query,
    write: false,
    servers: servers.length > 0 ? servers : [builtIn],
    verdict: logged.verdict,
    count: logged.count,
    refused: logged.refused,
    read: logged.entries_read,
    returned: logged.shape.counted || logged.shape.aggregated ? undefined : logged.results,
    cost: billedReads(logged),
    unit: 'reads',
    charges: new Map(),
    lastSeen: logged.last_seen,
  };
}

interface AttributeUse {
  attribute: string;
  op: string;
  nested?: boolean;
  optional?: boolean;
}

interface Access {
  table: string;
  operation: string;
  kind: string;
  index?: string;
  key?: AttributeUse[];
  filter?: AttributeUse[];
  update?: AttributeUse[];
  projection?: string[];
  consistent?: boolean;
  descending?: boolean;
  limited?: boolean;
  count_only?: boolean;
}

function pathText({ attribute, nested }: AttributeUse): string {
  return nested ? `${attribute}.…` : attribute;
}

function conditionText(use: AttributeUse): string {
  const path = pathText(use);
  if (use.op === 'BETWEEN') return `${path} BETWEEN ? AND ?`;
  if (use.op === 'size' || use.op.endsWith('_exists')) return `${use.op}(${path})`;
  return /^[a-z]/.test(use.op) ? `${use.op}(${path}, ?)` : `${path} ${use.op} ?`;
}

// The log does not keep how the conditions under an OR or NOT combine, so they are only listed.
function conditionsText(uses: AttributeUse[] = []): string {
  const optional = uses.filter((use) => use.optional).map(conditionText);
  const required = uses.filter((use) => !use.optional).map(conditionText);
  return [...required, ...(optional.length > 0 ? [`(${optional.join(' | ')})`] : [])].join(' AND ');
}

function accessText(access: Access, write: boolean): string {
  const equalitiesFirst = access.key?.toSorted((a, b) => +(b.op === '=') - +(a.op === '='));
  const clauses = [
    ['KEY', conditionsText(equalitiesFirst)],
    ['UPDATE', distinct(access.update?.map(pathText) ?? []).join(', ')],
    [write ? 'IF' : 'FILTER', conditionsText(access.filter)],
    ['PROJECT', access.projection?.join(', ')],
  ];
  const words = [
    access.operation,
    access.table,
    !access.operation.toLowerCase().startsWith(access.kind) && `(${access.kind})`,
    ...clauses.map(([keyword, text]) => text && `${keyword} ${text}`),
    access.descending && 'DESC',
    access.limited && 'LIMIT ?',
    access.count_only && 'COUNT',
    access.consistent && !write && 'CONSISTENT',
  ];
  return words.filter(Boolean).join(' ');
}

function accessServer({ kind, index }: Access): Server {
  const label = kind === 'scan' ? `Scan of ${index ?? 'the table'}` : (index ?? 'Table key');
  return { id: label, label, state: kind === 'scan' ? 'scan' : index ? 'declared' : 'built-in' };
}

function fromDynamoDb({ shape: access, counters }: LogRecord<Access>): Shape {
  const write = !['get', 'query', 'scan'].includes(access.kind);
  const charges = new Map<string, number>();
  for (const [name, halves = 0] of Object.entries(counters)) {
    const [counter, index = ''] = name.split(':');
    if (counter === 'half_units') charges.set(index, halves / 2);
  }
  return {
    id: JSON.stringify(access),
    api: 'dynamodb',
    subject: access.table,
    text: accessText(access, write),
    write,
    servers: [accessServer(access)],
    verdict: 'served',
    count: counters.count ?? 0,
    refused: 0,
    read: counters.items_read ?? 0,
    returned: write || access.count_only ? undefined : (counters.items_returned ?? 0),
    cost: sum([...charges.values()], (units) => units),
    unit: write ? 'WCU' : 'RCU',
    charges,
    lastSeen: counters.last_seen ?? 0,
  };
}

export async function getShapes(): Promise<Shape[]> {
  const [queries, accesses] = await Promise.all([
    getQueryShapes(),
    getLog<Access>('dynamodb.access'),
  ]);
  return [...queries.map(fromDatastore), ...accesses.map(fromDynamoDb)];
}

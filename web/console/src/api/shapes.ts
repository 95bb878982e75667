// The logged shapes of both APIs, in one form.

import { distinct, sum } from '../lib/format';
import {
  type AccessShape,
  getLoggedShapes,
  type Index,
  type Origin,
  type Plan,
  type QueryShape,
} from './control';

/** What answers a shape, or is lacking. */
export interface Server {
  id: string;
  state: 'declared' | 'built-in' | 'scan' | 'missing';
  index?: Index;
  label: string;
  /** The id of the declared index that a scan reads. */
  scanned?: string;
}

export interface Shape {
  id: string;
  api: 'datastore' | 'dynamodb';
  subject: string;
  text: string;
  write: boolean;
  /** The entity types of a table that it is about. */
  types: string[];
  servers: Server[];
  verdict: QueryShape['verdict'];
  count: number;
  refused: number;
  read: number;
  /** Undefined where it says nothing of waste: for writes and aggregations. */
  returned?: number;
  /** Undefined if the log is from before costs were logged. */
  cost?: number;
  unit: 'reads' | 'RCU' | 'WCU';
  /** Capacity units by the index that was charged; the table's own are under ''. */
  charges: Map<string, number>;
  lastSeen: number;
  origins: Origin[];
}

export function columnNames({ ancestor, properties }: Index): string[] {
  const names = properties.map(({ name, direction }) => (direction === 'desc' ? `-${name}` : name));
  return ancestor ? ['ancestor', ...names] : names;
}

/** As the command line spells it: `Task(ancestor, done, -priority)`. */
export function indexText(index: Index): string {
  return `${index.kind}(${columnNames(index).join(', ')})`;
}

export function indexServer(index: Index, state: Server['state']): Server {
  return { id: state + JSON.stringify(index), state, index, label: indexText(index) };
}

export function namedServer(label: string, state: Server['state']): Server {
  return { id: label, label, state };
}

export function serversOf({ indexes, missing }: Plan): Server[] {
  return [
    ...indexes.map((index) => indexServer(index, 'declared')),
    ...missing.map((index) => indexServer(index, 'missing')),
  ];
}

function fromDatastore(logged: QueryShape): Shape {
  const servers = serversOf(logged);
  return {
    id: JSON.stringify(logged.shape),
    api: 'datastore',
    subject: logged.subject,
    text: logged.query,
    write: false,
    types: [],
    servers: servers.length > 0 ? servers : [namedServer('Built-in indexes', 'built-in')],
    verdict: logged.verdict,
    count: logged.count,
    refused: logged.refused,
    read: logged.entries_read,
    returned: logged.shape.counted || logged.shape.aggregated ? undefined : logged.results,
    // Every answer is billed at least once.
    cost: logged.billed_reads < logged.count - logged.refused ? undefined : logged.billed_reads,
    unit: 'reads',
    charges: new Map(),
    lastSeen: logged.last_seen,
    origins: logged.origins ?? [],
  };
}

// Adds what tells apart the members of a batch, and updates of different attributes.
function accessText({ query, shape: { operation, kind, update = [] } }: AccessShape): string {
  const updated = distinct(update.map((use) => use.attribute)).join(', ');
  const plain = operation.toLowerCase().startsWith(kind);
  return [query, updated && `UPDATE ${updated}`, !plain && `(${kind})`].filter(Boolean).join(' ');
}

function accessServer({ kind, index }: AccessShape['shape']): Server {
  if (kind !== 'scan')
    return index ? namedServer(index, 'declared') : namedServer('Table key', 'built-in');
  return { ...namedServer(`Scan of ${index ?? 'the table'}`, 'scan'), scanned: index };
}

function fromDynamoDb(logged: AccessShape): Shape {
  const { write } = logged;
  const charges = new Map([['', logged.table_units], ...Object.entries(logged.index_units)]);
  return {
    id: JSON.stringify(logged.shape),
    api: 'dynamodb',
    subject: logged.subject,
    text: accessText(logged),
    write,
    types: logged.entity_types,
    servers: [accessServer(logged.shape)],
    verdict: 'served',
    count: logged.count,
    refused: 0,
    read: logged.items_read,
    returned: write || logged.shape.count_only ? undefined : logged.items_returned,
    cost: sum([...charges.values()], (units) => units),
    unit: write ? 'WCU' : 'RCU',
    charges,
    lastSeen: logged.last_seen,
    origins: logged.origins ?? [],
  };
}

export async function getShapes(): Promise<Shape[]> {
  const logged = await getLoggedShapes();
  return logged.map((one) => (one.api === 'datastore' ? fromDatastore(one) : fromDynamoDb(one)));
}

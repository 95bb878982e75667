import {
  type EntityResult,
  type Key,
  keyIn,
  keysOf,
  lookup,
  type Partition,
  type PathElement,
  runQuery,
} from '../../api/datastore';
import type { Params } from '../../lib/route';
import { DATASTORE } from '../../values/dialects';
import { type Draft, readMap } from '../../values/draft';
import { parsePath } from '../../values/keys';
import { PAGE_SIZE } from './browser';
import { filtersFrom, pathIn } from './filters';

export const OPERATORS = new Map([
  ['=', 'EQUAL'],
  ['!=', 'NOT_EQUAL'],
  ['<', 'LESS_THAN'],
  ['<=', 'LESS_THAN_OR_EQUAL'],
  ['>', 'GREATER_THAN'],
  ['>=', 'GREATER_THAN_OR_EQUAL'],
]);

const KEYS_SEARCHED = 30_000;

export interface EntityPage {
  results: EntityResult[];
  next?: string;
  /** If there are no results: values of the kind's first entities, which may show why. */
  samples?: Draft[];
  /** How many keys a search has read, if that was not all of them. */
  searched?: number;
}

async function lookUpAll(keys: Key[]): Promise<EntityResult[]> {
  return (await Promise.all(keys.map(lookup))).flatMap((found) => found ?? []);
}

/** `text` is a whole key, or the last ID or name of one. */
async function findEntities(partition: Partition, kind: string, text: string): Promise<EntityPage> {
  const asName: PathElement[] = [{ kind, name: text }];
  const path = parsePath(text, kind) ?? asName;
  const isOwn = ({ id, name }: PathElement) =>
    name === text || (path.length === 1 && id === path[0].id && name === path[0].name);
  const paths = JSON.stringify(path) === JSON.stringify(asName) ? [path] : [path, asName];
  const results = await lookUpAll(paths.map((one) => keyIn(partition, one)));
  if (results.length > 0 || path.length > 1) return { results };

  // No index knows an entity with ancestors by its own ID, so the keys are read in turn.
  const matches: Key[] = [];
  let searched = 0;
  let startCursor: string | undefined;
  do {
    const { keys, next } = await keysOf(partition, kind, { startCursor });
    matches.push(...keys.filter((key) => key.path?.slice(-1).some(isOwn)));
    searched += keys.length;
    startCursor = next;
  } while (startCursor && searched < KEYS_SEARCHED && matches.length < PAGE_SIZE);
  return { results: await lookUpAll(matches), searched: startCursor ? searched : undefined };
}

export async function readEntities(
  partition: Partition,
  kind: string,
  params: Params,
): Promise<EntityPage> {
  if (params.find) return findEntities(partition, kind, params.find);
  const filter = (name: string, op: string | undefined, value: unknown) => ({
    propertyFilter: { property: { name }, op, value },
  });
  const filters = filtersFrom(params, DATASTORE).map(({ op, value }) => {
    const key = keyIn(partition, pathIn(value, kind));
    return filter(value.name, OPERATORS.get(op), DATASTORE.write({ ...value, key }));
  });
  if (params.under) {
    const keyValue = keyIn(partition, JSON.parse(params.under));
    filters.push(filter('__key__', 'HAS_ANCESTOR', { keyValue }));
  }
  const direction = params.desc ? 'DESCENDING' : 'ASCENDING';
  const query = {
    kind: params.under ? [] : [{ name: kind }],
    filter: filters.length > 0 ? { compositeFilter: { op: 'AND', filters } } : undefined,
    order: params.sort ? [{ property: { name: params.sort }, direction }] : [],
    startCursor: params.after,
    limit: PAGE_SIZE,
  };
  const { batch } = await runQuery(partition, { query });
  const results = batch?.entityResults ?? [];
  if (results.length === 0 && (params.where || params.sort)) {
    const first = (await readEntities(partition, kind, {})).results;
    return {
      results,
      samples: first.flatMap(({ entity }) => readMap(DATASTORE, entity.properties)),
    };
  }
  return { results, next: batch?.moreResults === 'NO_MORE_RESULTS' ? undefined : batch?.endCursor };
}

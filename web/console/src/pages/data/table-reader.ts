import {
  describeTable,
  dynamodb,
  type Item,
  indexesOf,
  type Keyed,
  keyNames,
  pick,
} from '../../api/dynamodb';
import type { Params } from '../../lib/route';
import { DYNAMODB } from '../../values/dialects';
import { PAGE_SIZE } from './browser';
import { type Filter, filtersFrom } from './filters';

const KEY_OPERATORS = ['=', '<', '<=', '>', '>=', 'begins_with'];
export const OPERATORS = [...KEY_OPERATORS, '<>', 'contains'];

// Each reads up to 1 MB.
const REQUESTS_PER_PAGE = 20;

export interface ItemPage {
  operation: 'Query' | 'Scan';
  /** The table's, when the items were read: an app may create it anew with others. */
  keyNames: string[];
  items: Item[];
  read: number;
  next?: string;
}

/** The filters that make a key condition; none if they do not name a partition. */
function keyFilters(filters: Filter[], keyed: Keyed): Filter[] {
  const on = (name: string, operators: string[]) =>
    filters.find(({ op, value }) => value.name === name && operators.includes(op)) ?? [];
  const partition = keyNames(keyed, 'HASH');
  const chosen = partition.flatMap((name) => on(name, ['=']));
  if (chosen.length < partition.length) return [];
  for (const name of keyNames(keyed, 'RANGE')) {
    const [filter] = [on(name, KEY_OPERATORS)].flat();
    if (filter) chosen.push(filter);
    if (filter?.op !== '=') break;
  }
  // A Query may not filter on its own keys.
  const isKey = (filter: Filter) => keyNames(keyed).includes(filter.value.name);
  return filters.filter(isKey).length === chosen.length ? chosen : [];
}

function expressions(filters: Filter[], keys: Filter[]) {
  if (filters.length === 0) return {};
  const terms = filters.map(({ op }, at) =>
    /^[a-z]/.test(op) ? `${op}(#n${at}, :v${at})` : `#n${at} ${op} :v${at}`,
  );
  const joined = (ofKeys: boolean) =>
    terms.filter((_, at) => keys.includes(filters[at]) === ofKeys).join(' AND ') || undefined;
  return {
    KeyConditionExpression: joined(true),
    FilterExpression: joined(false),
    ExpressionAttributeNames: Object.fromEntries(
      filters.map(({ value }, at) => [`#n${at}`, value.name]),
    ),
    ExpressionAttributeValues: Object.fromEntries(
      filters.map(({ value }, at) => [`:v${at}`, DYNAMODB.write(value)]),
    ),
  };
}

/** One page of the table or of the index that `params` name, by a Query if its filters allow. */
export async function readItems(name: string, params: Params): Promise<ItemPage> {
  const table = await describeTable(name);
  const keyed = indexesOf(table).find((index) => index.IndexName === params.index) ?? table;
  const filters = filtersFrom(params, DYNAMODB);
  const keys = keyFilters(filters, keyed);
  const operation = keys.length > 0 ? 'Query' : 'Scan';
  const request = {
    TableName: table.TableName,
    IndexName: params.index,
    Limit: filters.length > keys.length ? undefined : PAGE_SIZE + 1,
    ...expressions(filters, keys),
  };
  type Answer = { Items: Item[]; ScannedCount: number; LastEvaluatedKey?: Item };
  let items: Item[] = [];
  let read = 0;
  let start: Item | undefined = params.after ? JSON.parse(params.after) : undefined;
  for (let requests = 0; requests < REQUESTS_PER_PAGE; requests++) {
    const answer: Answer = await dynamodb(operation, { ...request, ExclusiveStartKey: start });
    items = items.concat(answer.Items);
    read += answer.ScannedCount;
    start = answer.LastEvaluatedKey;
    if (!start || items.length > PAGE_SIZE) break;
  }
  if (items.length > PAGE_SIZE) {
    start = pick(items[PAGE_SIZE - 1], [...keyNames(table), ...keyNames(keyed)]);
  }
  return {
    operation,
    keyNames: keyNames(table),
    items: items.slice(0, PAGE_SIZE),
    read,
    next: start && JSON.stringify(start),
  };
}

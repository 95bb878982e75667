// Runs what is typed in the query editor.

import { type Partition, type Query, type QueryAnswer, runQuery } from '../../api/datastore';
import { dynamodb, type Item } from '../../api/dynamodb';
import { counted } from '../../lib/format';
import { messageOf } from '../../lib/load';
import { DATASTORE, DYNAMODB } from '../../values/dialects';
import { readMap } from '../../values/draft';
import { entityRow, type Row } from './grid';

const ITEMS_PER_BATCH = 300;
const ENOUGH_ITEMS = 50;
// Each reads up to 1 MB.
const REQUESTS_PER_BATCH = 100;

export interface Batch {
  /** A function, since a row's link depends on the present address. */
  rows(): Row[];
  cost: string;
  more?(): Promise<Batch>;
}

function entityBatch(partition: Partition, answer: QueryAnswer, query: Query = {}): Batch {
  const { entityResults = [], aggregationResults = [], skippedResults = 0 } = answer.batch ?? {};
  const stats = answer.explainMetrics?.executionStats;
  const entries = Number(stats?.debugStats?.index_entries_scanned);
  const rest: Query = {
    ...query,
    startCursor: answer.batch?.endCursor,
    offset: (query.offset ?? 0) - skippedResults,
    limit: query.limit && query.limit - entityResults.length,
  };
  const more = async () => entityBatch(partition, await analysed(partition, { query: rest }), rest);
  return {
    rows: () => [
      ...entityResults.map(entityRow),
      ...aggregationResults.map((one) => ({ values: readMap(DATASTORE, one.aggregateProperties) })),
    ],
    cost: stats
      ? `${counted(entries, 'index entry', 'index entries')} scanned, ${counted(Number(stats.readOperations), 'read')} billed`
      : '',
    more: answer.batch?.moreResults === 'NOT_FINISHED' ? more : undefined,
  };
}

function analysed(partition: Partition, body: object, verb?: string) {
  return runQuery(partition, { ...body, explainOptions: { analyze: true } }, verb);
}

export async function runGql(partition: Partition, queryString: string): Promise<Batch> {
  const body = { gqlQuery: { queryString, allowLiterals: true } };
  const answer = await analysed(partition, body).catch((error) => {
    if (!messageOf(error).includes('with RunAggregationQuery')) throw error;
    return analysed(partition, body, 'runAggregationQuery');
  });
  return entityBatch(partition, answer, answer.query);
}

/** Anything but a plain SELECT is taken for a write. */
export function isRead(statement: string): boolean {
  return /^\s*SELECT\b/i.test(statement);
}

export async function runPartiql(Statement: string, start?: string): Promise<Batch> {
  type Answer = {
    Items?: Item[];
    NextToken?: string;
    ConsumedCapacity?: { CapacityUnits: number };
  };
  let items: Item[] = [];
  let units = 0;
  let NextToken = start;
  // The limit counts the items that are read, and not those that match.
  for (let requests = 0; requests < REQUESTS_PER_BATCH; requests++) {
    const answer: Answer = await dynamodb('ExecuteStatement', {
      Statement,
      NextToken,
      Limit: isRead(Statement) ? ITEMS_PER_BATCH * (requests + 1) : undefined,
      ReturnConsumedCapacity: 'TOTAL',
    });
    items = items.concat(answer.Items ?? []);
    units += answer.ConsumedCapacity?.CapacityUnits ?? 0;
    NextToken = answer.NextToken;
    if (!NextToken || items.length >= ENOUGH_ITEMS) break;
  }
  return {
    rows: () => items.map((item) => ({ values: readMap(DYNAMODB, item) })),
    cost: counted(units, 'capacity unit'),
    more: NextToken ? () => runPartiql(Statement, NextToken) : undefined,
  };
}

// Runs what is typed in the query editor.

import { type Partition, type Query, type QueryAnswer, runQuery } from '../../api/datastore';
import { dynamodb, type Item } from '../../api/dynamodb';
import { counted } from '../../lib/format';
import { messageOf } from '../../lib/load';
import { DATASTORE, DYNAMODB } from '../../values/dialects';
import { readMap } from '../../values/draft';
import { entityRow, type Row } from './grid';

const ITEMS_PER_BATCH = 300;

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

export async function runPartiql(Statement: string, NextToken?: string): Promise<Batch> {
  type Answer = {
    Items?: Item[];
    NextToken?: string;
    ConsumedCapacity?: { CapacityUnits: number };
  };
  const answer = await dynamodb<Answer>('ExecuteStatement', {
    Statement,
    NextToken,
    Limit: isRead(Statement) ? ITEMS_PER_BATCH : undefined,
    ReturnConsumedCapacity: 'TOTAL',
  });
  return {
    rows: () => answer.Items?.map((item) => ({ values: readMap(DYNAMODB, item) })) ?? [],
    cost: counted(answer.ConsumedCapacity?.CapacityUnits ?? 0, 'capacity unit'),
    more: answer.NextToken ? () => runPartiql(Statement, answer.NextToken) : undefined,
  };
}

// An issue tracker in one table, on ElectroDB. With MENDED set, it has none of its mistakes.

import { CreateTableCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { Entity } from 'electrodb';

const mended = 'MENDED' in process.env;
const table = 'tracker';
const client = new DynamoDBClient({});
const ALL = { pages: 'all' };

export async function createTable() {
  const schema = (prefix) => [
    { AttributeName: `${prefix}pk`, KeyType: 'HASH' },
    { AttributeName: `${prefix}sk`, KeyType: 'RANGE' },
  ];
  const projections = {
    gsi1: { ProjectionType: 'ALL' },
    gsi2: { ProjectionType: mended ? 'ALL' : 'KEYS_ONLY' },
    gsi3: { ProjectionType: 'INCLUDE', NonKeyAttributes: ['title', '__edb_e__', '__edb_v__'] },
  };
  await client.send(
    new CreateTableCommand({
      TableName: table,
      BillingMode: 'PAY_PER_REQUEST',
      KeySchema: schema(''),
      AttributeDefinitions: ['', ...Object.keys(projections)]
        .flatMap(schema)
        .map(({ AttributeName }) => ({ AttributeName, AttributeType: 'S' })),
      GlobalSecondaryIndexes: Object.entries(projections).map(([IndexName, Projection]) => ({
        IndexName,
        KeySchema: schema(IndexName),
        Projection,
      })),
    }),
  );
}

// `keys` gives the partition and sort attributes of the table ("main") and of each index.
function entity(name, texts, others, keys) {
  const attributes = Object.fromEntries(texts.map((text) => [text, { type: 'string' }]));
  const indexes = {};
  for (const [place, parts] of Object.entries(keys)) {
    if (!parts) continue;
    const prefix = place === 'main' ? '' : place;
    indexes[place] = {
      ...(prefix && { index: prefix }),
      pk: { field: `${prefix}pk`, composite: parts[0] },
      sk: { field: `${prefix}sk`, composite: parts[1] },
    };
  }
  const model = { entity: name, version: '1', service: 'tracker' };
  return new Entity(
    { model, attributes: { ...attributes, ...others }, indexes },
    { table, client },
  );
}

export const User = entity(
  'user',
  ['userId', 'email', 'handle', 'locale'],
  {},
  {
    main: [['userId'], []],
    gsi1: [['email'], []],
    gsi2: mended && [['handle'], []],
  },
);
export const Project = entity(
  'project',
  ['projectId', 'orgId', 'name'],
  {},
  {
    main: [['projectId'], []],
    gsi1: [mended ? ['orgId'] : [], ['name']],
  },
);
export const Issue = entity(
  'issue',
  ['projectId', 'issueId', 'assignee', 'status', 'label', 'area', 'due'],
  {},
  {
    main: [['projectId'], ['issueId']],
    gsi2: [['assignee'], ['issueId']],
  },
);
export const Page = entity(
  'page',
  ['pageId', 'spaceId', 'title', 'body'],
  {},
  {
    main: [['pageId'], []],
    [mended ? 'gsi3' : 'gsi1']: [['spaceId'], ['pageId']],
  },
);
export const Comment = entity(
  'comment',
  ['issueId', 'commentId', 'authorId', 'text'],
  {},
  {
    main: [['issueId'], ['commentId']],
    gsi1: !mended && [['authorId'], ['commentId']],
  },
);
export const Card = entity(
  'card',
  ['boardId', 'cardId', 'stage', 'title', 'updatedAt'],
  {},
  {
    main: [['boardId'], mended ? ['cardId'] : ['stage', 'cardId']],
  },
);
export const Alert = entity(
  'alert',
  ['userId', 'alertId', 'unseenBy'],
  { seen: { type: 'boolean' } },
  {
    main: [['userId'], ['alertId']],
    gsi1: mended && [['unseenBy'], ['alertId']],
  },
);
export const Release = entity(
  'release',
  ['projectId', 'releaseId', 'date', 'channel'],
  {},
  {
    main: [['projectId'], ['releaseId']],
    gsi1: !mended && [['projectId'], ['date']],
  },
);

const data = async (request) => (await request).data;

export async function userByHandle(handle) {
  const read = mended
    ? User.query.gsi2({ handle })
    : User.scan.where((a, { eq }) => eq(a.handle, handle));
  return (await data(read.go(ALL)))[0];
}

export async function setLocale(email, locale) {
  const [{ userId }] = await data(User.query.gsi1({ email }).go());
  const patch = User.patch({ userId }).set({ locale });
  await (mended ? patch.where((a, { eq }) => eq(a.email, email)) : patch).go();
}

export const projectsOf = (orgId) => data(Project.query.gsi1(mended ? { orgId } : {}).go());

export const assignedTo = (assignee) =>
  data(Issue.query.gsi2({ assignee }).go({ hydrate: !mended }));

export async function findIssues(projectId, wanted) {
  const tests = Object.entries(wanted);
  if (mended) {
    const issues = await data(Issue.query.main({ projectId }).go(ALL));
    return issues.filter((issue) => tests.every(([name, value]) => issue[name] === value));
  }
  const where = (a, { eq }) => tests.map(([name, value]) => eq(a[name], value)).join(' AND ');
  return data(Issue.query.main({ projectId }).where(where).go(ALL));
}

export function dueBefore(projectId, day) {
  const read = mended ? Issue.query.main({ projectId }) : Issue.scan;
  return data(read.where((a, { lt }) => lt(a.due, day)).go(ALL));
}

export const contents = (spaceId) =>
  data(Page.query[mended ? 'gsi3' : 'gsi1']({ spaceId }).go({ attributes: ['title'] }));

export async function moveCard(card, stage) {
  if (!mended) await Card.delete(card).go();
  await Card.put({ ...card, stage, updatedAt: new Date().toISOString() }).go();
}

export const alert = (userId, alertId, seen) =>
  Alert.put({ userId, alertId, seen, ...(mended && { unseenBy: seen ? 'nobody' : userId }) }).go();

export function unseen(userId) {
  if (mended) return data(Alert.query.gsi1({ unseenBy: userId }).go());
  return data(
    Alert.query
      .main({ userId })
      .where((a, { eq }) => eq(a.seen, false))
      .go(),
  );
}

export async function releasesByDate(projectId) {
  const releases = await data(Release.query[mended ? 'main' : 'gsi1']({ projectId }).go());
  return releases.sort((a, b) => a.date.localeCompare(b.date));
}

export function stableReleases(projectId, count) {
  const read = Release.query.main({ projectId }).where((a, { eq }) => eq(a.channel, 'stable'));
  return data(read.go(mended ? { limit: count, count } : { limit: count }));
}

// The tests share one table, and keep apart by their ids.

import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { before, test } from 'node:test';
import * as app from './app.mjs';

const each = (items, name) => items.map((item) => item[name]);

before(app.createTable);

test('users', async () => {
  const ids = [randomUUID(), randomUUID(), randomUUID()];
  for (const [i, handle] of ['ann', 'bob', 'cyd'].entries()) {
    await app.User.put({ userId: ids[i], handle, email: `${handle}@example.com` }).go();
  }
  assert.equal((await app.userByHandle('bob')).userId, ids[1]);
  await app.setLocale('ann@example.com', 'fr');
  assert.equal((await app.User.get({ userId: ids[0] }).go()).data.locale, 'fr');
});

test('projects', async () => {
  for (const name of ['api', 'site', 'docs']) {
    await app.Project.put({ projectId: randomUUID(), orgId: 'ACME', name }).go();
  }
  assert.deepEqual(each(await app.projectsOf('ACME'), 'name'), ['api', 'docs', 'site']);
});

test('issues', async () => {
  const projectId = randomUUID();
  const rows = [
    ['ann', 'open', 'bug', 'web'],
    ['ann', 'closed', 'bug', 'api'],
    ['bob', 'open', 'idea', 'api'],
    ['cyd', 'open', 'bug', 'api'],
  ];
  for (const [i, [assignee, status, label, area]] of rows.entries()) {
    const due = `2030-01-0${i + 1}`;
    await app.Issue.put({ projectId, issueId: `i${i}`, assignee, status, label, area, due }).go();
  }
  assert.deepEqual(each(await app.assignedTo('ann'), 'status'), ['open', 'closed']);
  const found = async (wanted) => each(await app.findIssues(projectId, wanted), 'issueId');
  assert.deepEqual(await found({ status: 'closed' }), ['i1']);
  assert.deepEqual(await found({ label: 'idea' }), ['i2']);
  assert.deepEqual(await found({ status: 'open', area: 'api' }), ['i2', 'i3']);
  assert.deepEqual(await found({ label: 'bug', area: 'web' }), ['i0']);
  assert.deepEqual(each(await app.dueBefore(projectId, '2030-01-02'), 'issueId'), ['i0']);
});

test('pages', async () => {
  const spaceId = randomUUID();
  for (const title of ['Start', 'Tour', 'Usage']) {
    await app.Page.put({ pageId: `p-${title}`, spaceId, title, body: 'Words. '.repeat(400) }).go();
  }
  assert.deepEqual(each(await app.contents(spaceId), 'title'), ['Start', 'Tour', 'Usage']);
});

test('comments', async () => {
  const issueId = randomUUID();
  for (const [i, authorId] of ['ann', 'bob', 'ann'].entries()) {
    await app.Comment.put({ issueId, commentId: `c${i}`, authorId, text: 'Agreed' }).go();
  }
  assert.equal((await app.Comment.query.main({ issueId }).go()).data.length, 3);
});

test('cards', async () => {
  const card = { boardId: randomUUID(), cardId: 'k1', stage: 'backlog', title: 'Paint' };
  await app.Card.put(card).go();
  await app.moveCard(card, 'review');
  assert.deepEqual(
    each((await app.Card.query.main({ boardId: card.boardId }).go()).data, 'stage'),
    ['review'],
  );
});

test('alerts', async () => {
  const userId = randomUUID();
  for (let i = 0; i < 6; i++) await app.alert(userId, `a${i}`, i !== 2);
  assert.deepEqual(each(await app.unseen(userId), 'alertId'), ['a2']);
});

test('releases', async () => {
  const projectId = randomUUID();
  for (const [i, channel] of ['stable', 'beta', 'beta', 'beta'].entries()) {
    await app.Release.put({
      projectId,
      releaseId: `r${i}`,
      date: `2030-0${9 - i}-01`,
      channel,
    }).go();
  }
  assert.deepEqual(each(await app.releasesByDate(projectId), 'releaseId'), [
    'r3',
    'r2',
    'r1',
    'r0',
  ]);
  assert.deepEqual(each(await app.stableReleases(projectId, 2), 'releaseId'), ['r0']);
});

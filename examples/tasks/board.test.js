import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import { Datastore } from '@google-cloud/datastore';
import { Board } from './board.js';

assert.ok(process.env.DATASTORE_EMULATOR_HOST, 'Run these tests with: dowser exec -- npm test');

const datastore = new Datastore();
const day = (number) => new Date(Date.UTC(2030, 0, number));
const titles = (tasks) => tasks.map((task) => task.title);

async function filledBoard() {
  const board = new Board(datastore, randomUUID());
  const keys = await Promise.all([
    board.add({ title: 'Fix login', owner: 'backend', priority: 3, due: day(9), tags: ['bug'] }),
    board.add({
      title: 'Add export',
      owner: 'backend',
      priority: 1,
      due: day(2),
      tags: ['feature'],
    }),
    board.add({
      title: 'Fix layout',
      owner: 'web',
      priority: 2,
      due: day(4),
      tags: ['bug', 'css'],
    }),
  ]);
  return { board, keys };
}

test('lists open tasks, the most urgent first', async () => {
  const { board } = await filledBoard();
  assert.deepEqual(titles(await board.openTasksOf('backend')), ['Fix login', 'Add export']);
});

test('finishes a task once', async () => {
  const { board, keys } = await filledBoard();
  assert.equal(await board.finish(keys[0]), true);
  assert.equal(await board.finish(keys[0]), false);
  assert.deepEqual(titles(await board.openTasksOf('backend')), ['Add export']);
});

test('finds tagged tasks that are due', async () => {
  const { board } = await filledBoard();
  assert.deepEqual(titles(await board.dueBefore('bug', day(10))), ['Fix layout', 'Fix login']);
  assert.deepEqual(titles(await board.dueBefore('bug', day(5))), ['Fix layout']);
});

// Times the console in Chromium on a kind and a table of a million rows: `node bench/console.mjs`.

import { launch, serve } from '../tests/console/harness.mjs';
import { integer, key, text } from '../tests/console/shop.mjs';

const ROWS = Number(process.argv[2] ?? 1_000_000);
const REPEATS = 9;

/** @param {number} first @param {number} count */
const numbers = (first, count) => Array.from({ length: count }, (_, n) => first + n);

/** @param {Awaited<ReturnType<typeof serve>>} dowser */
async function fill(dowser) {
  await dowser.dynamodb('CreateTable', {
    TableName: 'Rows',
    BillingMode: 'PAY_PER_REQUEST',
    KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
    AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'N' }],
  });
  for (let first = 1; first <= ROWS; first += 500) {
    const entities = numbers(first, 500).map((n) => ({
      key: key('Row', n),
      properties: { name: text(`row ${n}`), score: integer((n * 7919) % 100_003) },
    }));
    const batches = numbers(0, 20).map((batch) =>
      numbers(first + 25 * batch, 25).map((n) => ({
        PutRequest: { Item: { id: { N: `${n}` }, name: { S: `row ${n}` } } },
      })),
    );
    await Promise.all([
      dowser.put(...entities),
      ...batches.map((Rows) => dowser.dynamodb('BatchWriteItem', { RequestItems: { Rows } })),
    ]);
  }
}

/**
 * Runs in the page: the milliseconds from clicking `selector` to a frame with another first row.
 * @param {string} selector
 */
async function timeClick(selector) {
  const firstRow = () => document.querySelector('tbody th, .plot li')?.textContent;
  const [before, started] = [firstRow(), performance.now()];
  document.querySelector(selector).click();
  do await new Promise(requestAnimationFrame);
  while (!firstRow() || firstRow() === before);
  return performance.now() - started;
}

/** @param {string} label @param {() => Promise<number>} measure */
async function report(label, measure, repeats = REPEATS) {
  const times = [];
  while (times.length < repeats) times.push(await measure());
  const median = times.sort((a, b) => a - b)[Math.floor(repeats / 2)];
  console.log(`${label.padEnd(36)}${median.toFixed(0).padStart(6)} ms`);
}

const [dowser, browser] = await Promise.all([serve(), launch()]);
try {
  await fill(dowser);
  const page = await browser.newPage();
  const open = async (address = '') => {
    await page.goto('about:blank');
    await page.goto(`${dowser.url}/_dowser/#/${address}`);
    return page.evaluate(async () => {
      while (!document.querySelector('tbody th, .plot li'))
        await new Promise(requestAnimationFrame);
      return performance.now();
    });
  };
  const nextPage = () => page.evaluate(timeClick, 'footer button:last-child');
  await report('Open the table', () => open('data?table=Rows'));
  await report('Next page of items', nextPage);
  await report('Open the kind', () => open('data'));
  await report('Next page of entities', nextPage);
  await report(
    'First sort by a property',
    () => page.evaluate(timeClick, 'thead th:last-child a'),
    1,
  );
  await report('Next page in that order', nextPage);
  await report("Plot the table's spread", () => open('indexes?table=Rows'));
} finally {
  await Promise.all([browser.close(), dowser.stop()]);
}

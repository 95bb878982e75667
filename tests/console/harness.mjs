// A Dowser of its own for each test, and a page of Chromium that is open on it.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const { chromium } = createRequire(new URL('../clients/', import.meta.url))('playwright-core');

export const DOWSER =
  process.env.TEST_DOWSER ?? fileURLToPath(new URL('../../build/dowser', import.meta.url));

export const MARKUP = `</pre><img src=injected onerror="alert(1)">&amp;`;

export const address = (page, params) => `${page}?${new URLSearchParams(params)}`;

export const sheetClosed = (page) => page.locator('dialog.sheet').waitFor({ state: 'detached' });

export async function cellsOf(page, hasText) {
  const row = page.getByRole('row').filter({ hasText });
  await row.waitFor();
  return row.getByRole('cell').allInnerTexts();
}

/** Holds the page's requests to `url` until the returned function is called. That counts them. */
export async function holdRequests(page, url) {
  let release;
  let count = 0;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(url, async (route) => {
    count++;
    await released;
    await route.continue();
  });
  return () => {
    release();
    return count;
  };
}

export function launch() {
  return chromium.launch({
    executablePath: execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}

/** Starts `dowser serve` in a new folder, with `indexes` as its index.yaml. */
export async function serve({ options = [], indexes } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'dowser-console-'));
  if (indexes) writeFileSync(join(folder, 'index.yaml'), indexes);
  const child = spawn(DOWSER, ['serve', '--port', '0', '--allow-files', '.', ...options], {
    cwd: folder,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  const kill = () => child.kill();
  process.on('exit', kill);
  let said = '';
  const url = await new Promise((resolve, reject) => {
    child.stderr.on('data', (text) => {
      said += text;
      const found = /API endpoint: (\S+)\n/.exec(said);
      if (found) resolve(found[1]);
    });
    exited.then(() => reject(new Error(said)));
  });
  const call = async (path, body, headers) => {
    const response = await fetch(url + path, {
      method: body ? 'POST' : 'GET',
      headers: { 'Content-Type': 'application/json', ...headers },
      body: JSON.stringify(body),
    });
    return response.json();
  };
  /** Ends the server, which completes its log, and keeps its folder. */
  const end = async () => {
    process.off('exit', kill);
    kill();
    await exited;
  };
  const datastore = (verb, body, headers) => call(`/v1/projects/shop:${verb}`, body, headers);
  return {
    url,
    folder,
    datastore,
    control: (path, body) => call(`/_dowser/api/${path}`, body),
    gql: (queryString, headers) =>
      datastore('runQuery', { gqlQuery: { queryString, allowLiterals: true } }, headers),
    async put(...entities) {
      const mutations = entities.map((upsert) => ({ upsert }));
      const { error } = await datastore('commit', { mode: 'NON_TRANSACTIONAL', mutations });
      assert.equal(error, undefined);
    },
    async dynamodb(operation, body, accessKey = '') {
      const answer = await call('/', body, {
        'Content-Type': 'application/x-amz-json-1.0',
        'X-Amz-Target': `DynamoDB_20120810.${operation}`,
        Authorization: `AWS4-HMAC-SHA256 Credential=${accessKey}/`,
      });
      assert.equal(answer.__type, undefined, JSON.stringify(answer));
      return answer;
    },
    end,
    async stop() {
      await end();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** The test fails if the page throws, breaks its security policy, or loads from elsewhere. */
export async function openConsole(t, browser, settings) {
  const dowser = await serve(settings);
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'] });
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => {
    if (/Content.Security.Policy|Trusted/i.test(message.text())) faults.push(message.text());
  });
  page.on('request', (request) => {
    const { origin, pathname } = new URL(request.url());
    if (origin !== dowser.url || pathname.endsWith('/injected')) faults.push(request.url());
  });
  t.after(async () => {
    await context.close();
    await dowser.stop();
    assert.deepEqual(faults, []);
  });
  return {
    dowser,
    page,
    visit: (address) => page.goto(`${dowser.url}/_dowser/#/${address}`),
    see: (text, within = page) => within.getByText(text).first().waitFor(),
    press: (name, within = page) => within.getByRole('button', { name, exact: true }).click(),
    follow: (name, within = page) => within.getByRole('link', { name }).first().click(),
    field: (name) => page.getByLabel(name, { exact: true }),
    confirm: (name) => page.locator('dialog.question').getByRole('button', { name }).click(),
    async copy(name, within = page) {
      await page.evaluate(() => navigator.clipboard.writeText(''));
      await within.getByRole('button', { name, exact: true }).click();
      const read = () => page.evaluate(() => navigator.clipboard.readText());
      let text = '';
      for (let tries = 0; !text && tries < 1000; tries++) text = await read();
      return text;
    },
    /** Waits until the top of what `locator` finds is in the window. */
    inView: async (locator) =>
      page.waitForFunction(
        (element) => {
          const { top } = element.getBoundingClientRect();
          return top >= 0 && top < innerHeight - 10;
        },
        await locator.elementHandle(),
      ),
  };
}

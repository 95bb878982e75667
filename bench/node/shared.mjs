// What the suites share: the official clients that tests/clients installs, and how tests repeat.

import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';

export const requireClient = createRequire(new URL('../../tests/clients/', import.meta.url));

export const host = process.env.SUITE_HOST;
assert.match(host ?? '', /^127\.0\.0\.1:\d+$/, 'run this through `scripts/bench suites`');

/** @param {number} count */
export const numbers = (count) => Array.from({ length: count }, (_, n) => n);

/** @param {{ n: number }[]} rows */
export const numbersOf = (rows) => rows.map(({ n }) => n);

/**
 * Runs each test for many users, after seeding the data of that user and of one other.
 * @param {Record<string, (user: string) => Promise<void>>} tests
 * @param {(user: string) => Promise<unknown>} seed
 */
export function runForEachUser(tests, seed) {
  for (const n of numbers(Number(process.env.SUITE_USERS))) {
    const user = `user-${n}`;
    for (const [name, body] of Object.entries(tests)) {
      test(`${user} ${name}`, async () => {
        await seed('other');
        await seed(user);
        await body(user);
      });
    }
  }
}

// What Jest's and Vitest's hooks share.

import { send } from '../control.js';

export { hookLoadedClients } from './clients.js';
export { testName } from './source.js';

export const wantsOrigins = process.env.DOWSER_NO_ORIGINS !== 'true';

/** A test that has lost its last query sends nothing, so the server is told that it ran. */
export async function reportTestsRun(names: string[]): Promise<void> {
  const url = process.env.DOWSER_URL ?? '';
  await send(url, 'POST', '/_dowser/api/tests-run', { tests: names.join('\n') }).catch(() => {});
}

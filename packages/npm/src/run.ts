// What Jest's and Vitest's set-up share: one server for a run, and a database for each worker.

import { randomBytes } from 'node:crypto';
import { Database } from './database.js';
import { start } from './server.js';

const WORKER_VARIABLES = [
  'DOWSER_WORKER',
  'AWS_ACCESS_KEY_ID',
  'DATASTORE_DATASET',
  'DATASTORE_PROJECT_ID',
  'GCLOUD_PROJECT',
  'GOOGLE_CLOUD_PROJECT',
];

/** The database that this process's clients use: in Jest and Vitest, the worker's own. */
export function current(): Database {
  const { DOWSER_URL, DOWSER_WORKER } = process.env;
  if (!DOWSER_URL) {
    throw new Error('DOWSER_URL is not set: call start(), or run under `dowser exec`');
  }
  return new Database(DOWSER_URL, DOWSER_WORKER);
}

// DOWSER_URL alone would leave the clients talking to the real clouds.
function clientsHaveServer(): boolean {
  const { DOWSER_URL, DATASTORE_EMULATOR_HOST, AWS_ENDPOINT_URL_DYNAMODB } = process.env;
  return (
    DOWSER_URL === `http://${DATASTORE_EMULATOR_HOST}` && DOWSER_URL === AWS_ENDPOINT_URL_DYNAMODB
  );
}

/** Starts a server unless one is there already, and returns what ends the run. */
export async function beginRun(cwd: string): Promise<() => Promise<void>> {
  // Keeps apart the workers of runs that share a server.
  process.env.DOWSER_RUN = randomBytes(3).toString('hex');
  if (clientsHaveServer()) return async () => {};
  return (await start({ cwd })).stop;
}

/** Points a test file's clients at its worker's database, and resets that. */
export async function beginFile(workerId = '1'): Promise<void> {
  const worker = `dowser-worker-${process.env.DOWSER_RUN ?? process.ppid}-${workerId}`;
  for (const name of WORKER_VARIABLES) process.env[name] = worker;
  await current().reset();
  await current().clearFaults();
}

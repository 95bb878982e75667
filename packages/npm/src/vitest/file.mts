import { AsyncLocalStorage } from 'node:async_hooks';
import { hookLoadedClients, reportTestsRun, testName, wantsOrigins } from '../origins/runner.js';
import { beginFile } from '../run.js';

interface Task {
  name: string;
  concurrent?: boolean;
  suite?: Task;
  file: { filepath: string };
}
type Hook = (callback: (context: { task: Task }) => unknown) => void;
interface Vitest extends Record<'beforeAll' | 'beforeEach' | 'afterAll', Hook> {
  expect: { getState(): { testPath: string } };
  /** Since Vitest 4.1. */
  aroundEach?(callback: (run: () => Promise<void>, context: { task: Task }) => unknown): void;
}

function titles(task?: Task): string[] {
  return task ? [...titles(task.suite), task.name] : [];
}

function followTests({ expect, beforeAll, beforeEach, aroundEach, afterAll }: Vitest): void {
  const nameOf = (task: Task) => testName(task.file.filepath, ...titles(task));
  const ran: string[] = [];
  const concurrent = new AsyncLocalStorage<string>();
  const presentTest = () =>
    concurrent.getStore() ?? ran.at(-1) ?? testName(expect.getState().testPath);
  beforeAll(() => hookLoadedClients(presentTest));
  aroundEach?.((run, { task }) => (task.concurrent ? concurrent.run(nameOf(task), run) : run()));
  beforeEach(({ task }) => {
    ran.push(nameOf(task));
    hookLoadedClients(presentTest);
  });
  afterAll(() => reportTestsRun(ran));
}

await beginFile(process.env.VITEST_POOL_ID);
// Vitest is the app's dependency, and may be installed where this package cannot reach it.
const vitest = wantsOrigins && (await import('vitest' as string).catch(() => undefined));
if (vitest) followTests(vitest);

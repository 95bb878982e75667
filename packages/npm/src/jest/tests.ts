import { hookLoadedClients, reportTestsRun, testName, wantsOrigins } from '../origins/runner.js';

interface State {
  testPath: string;
  currentTestName?: string;
  currentConcurrentTestName?: () => string | undefined;
}
type Hook = (callback: () => unknown) => void;
interface Globals extends Record<'beforeAll' | 'beforeEach' | 'afterEach' | 'afterAll', Hook> {
  expect: { getState(): State };
}

// Jest provides this module itself, also where `injectGlobals` is off.
const { expect, beforeAll, beforeEach, afterEach, afterAll }: Globals = require('@jest/globals');

function presentTest(): string {
  const state = expect.getState();
  const title = state.currentConcurrentTestName?.() ?? state.currentTestName;
  return title ? testName(state.testPath, title) : testName(state.testPath);
}

if (wantsOrigins) {
  const ran: string[] = [];
  beforeAll(() => hookLoadedClients(presentTest));
  beforeEach(() => hookLoadedClients(presentTest));
  afterEach(() => {
    ran.push(presentTest());
  });
  afterAll(() => reportTestsRun(ran));
}

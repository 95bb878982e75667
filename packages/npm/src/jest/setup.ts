import { beginRun } from '../run.js';

declare global {
  /** Jest's way from the global set-up to the teardown. */
  var endDowserRun: (() => Promise<void>) | undefined;
}

export = async (config: { rootDir: string }): Promise<void> => {
  globalThis.endDowserRun = await beginRun(config.rootDir);
};

import { beginRun } from '../run.js';

export async function setup(project: { config: { root: string } }): Promise<() => Promise<void>> {
  const endRun = await beginRun(project.config.root);
  // Vitest only logs what a teardown throws.
  return () =>
    endRun().catch((error: Error) => {
      console.error(error.message);
      process.exitCode = 1;
    });
}

import { fileURLToPath } from 'node:url';

type Files = string | string[];

function before(name: string, others: Files = []): string[] {
  return [fileURLToPath(new URL(name, import.meta.url)), others].flat();
}

/** For `plugins` in Vitest's configuration: one server for the run, and a database per worker. */
export default function dowser(): { name: string; config(config: object): void } {
  return {
    name: 'dowser',
    // Changed in place: a returned configuration would be merged in after the user's own set-up.
    config(config: { test?: { globalSetup?: Files; setupFiles?: Files } }) {
      config.test ??= {};
      config.test.globalSetup = before('setup.mjs', config.test.globalSetup);
      config.test.setupFiles = before('file.mjs', config.test.setupFiles);
    },
  };
}

import { fileURLToPath } from 'node:url';

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** For `plugins` in Vitest's configuration: one server for the run, and a database per worker. */
export default function dowser(): { name: string; config(): object } {
  return {
    name: 'dowser',
    config: () => ({
      test: { globalSetup: [beside('setup.mjs')], setupFiles: [beside('file.mjs')] },
    }),
  };
}

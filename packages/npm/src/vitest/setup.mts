import { fileURLToPath } from 'node:url';
import { beginRun } from '../run.js';

interface Project {
  config: { root: string; setupFiles: string[] };
  vitest: { projects: Project[] };
  /** Since Vitest 3. */
  isRootProject?(): boolean;
}

// `projects` share the root's server, but do not inherit the set-up that keeps their workers apart.
function setUpFilesOf(projects: Project[]): void {
  const file = fileURLToPath(new URL('file.mjs', import.meta.url));
  for (const { config } of projects) {
    if (!config.setupFiles.includes(file)) config.setupFiles.unshift(file);
  }
}

export async function setup(project: Project): Promise<() => Promise<void>> {
  if (project.isRootProject?.()) setUpFilesOf(project.vitest.projects);
  const endRun = await beginRun(project.config.root);
  // Vitest only logs what a teardown throws.
  return () =>
    endRun().catch((error: Error) => {
      console.error(error.message);
      process.exitCode = 1;
    });
}

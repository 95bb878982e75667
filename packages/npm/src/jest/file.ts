import { beginFile } from '../run.js';

export = (): Promise<void> => beginFile(process.env.JEST_WORKER_ID);

import { beginFile } from '../run.js';

await beginFile(process.env.VITEST_POOL_ID);

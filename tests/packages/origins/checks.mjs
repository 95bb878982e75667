import assert from 'node:assert/strict';
import * as app from './app.mjs';

describe('the app', () => {
  for (const ask of [app.awaited, app.streamed, app.transacted, app.scanned]) {
    test.concurrent(ask.name, async () => {
      await ask();
      assert.equal((await app.documents.scan({ TableName: 'notes' })).Count, 0);
    });
  }
});

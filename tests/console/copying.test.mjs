// Each text that the console copies works as it is.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { DOWSER, launch, openConsole } from './harness.mjs';
import { fillDatastore, SHOP, tableKeyedBy, times } from './shop.mjs';

const browser = await launch();
after(() => browser.close());

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Runs `script` with nothing of this process's environment but its programs. */
function shell(dowser, script, environment = {}) {
  const folders = [dowser.folder, dirname(DOWSER), inProject('build/tools'), process.env.PATH];
  return execFileSync('bash', ['-ec', script], {
    cwd: dowser.folder,
    encoding: 'utf8',
    env: {
      PATH: folders.join(':'),
      NODE_NO_WARNINGS: '1',
      HOME: dowser.folder,
      NODE_PATH: inProject('tests/clients/node_modules'),
      METADATA_SERVER_DETECTION: 'none',
      NO_GCE_CHECK: 'true',
      AWS_EC2_METADATA_DISABLED: 'true',
      ...environment,
    },
  });
}

const awsAt = ({ url }) => ({
  AWS_ENDPOINT_URL_DYNAMODB: url,
  AWS_DEFAULT_REGION: 'us-east-1',
  AWS_ACCESS_KEY_ID: 'test',
  AWS_SECRET_ACCESS_KEY: 'test',
});

test("the empty page's lines connect the official clients", async (t) => {
  const { dowser, page, visit, copy } = await openConsole(t, browser);
  await visit('queries');
  const lines = [];
  for (const at of [0, 1, 2]) lines.push(await copy('Copy', page.locator('.code').nth(at)));
  const [both, datastore, dynamodb] = lines;
  // Each makes sure of its endpoint first, since a client without one would go to the cloud.
  const put = (kind) => `[ "$DATASTORE_EMULATOR_HOST" = ${new URL(dowser.url).host} ]
    node -e 'const store = new (require("@google-cloud/datastore").Datastore)();
      store.save({ key: store.key("${kind}"), data: {} })'`;
  const list = `[ "$AWS_ENDPOINT_URL_DYNAMODB" = ${dowser.url} ]
    node -e 'new (require("@aws-sdk/client-dynamodb").DynamoDB)().listTables({})
      .then(({ TableNames }) => console.log(TableNames))'`;
  assert.equal(shell(dowser, [both, put('A'), list].join('\n')), '[]\n');
  assert.equal(shell(dowser, [datastore, put('B'), dynamodb, list].join('\n')), '[]\n');
  const { kinds } = await dowser.control('catalogue');
  assert.deepEqual(
    kinds.map(({ project, kind }) => `${project} ${kind}`),
    ['dowser A', 'dowser B'],
  );
});

/** Looks items up by an attribute that no index has. */
async function findByScanning(dowser) {
  const TableName = 'Notes';
  const authors = times(20, (n) => ({ S: `author ${n}` }));
  await dowser.dynamodb('CreateTable', tableKeyedBy('id'));
  for (const [n, author] of authors.entries()) {
    await dowser.dynamodb('PutItem', { TableName, Item: { id: { S: `${n}` }, author } });
  }
  for (const author of authors.slice(0, 5)) {
    const ExpressionAttributeValues = { ':author': author };
    await dowser.dynamodb('Scan', {
      TableName,
      FilterExpression: 'author = :author',
      ExpressionAttributeValues,
    });
  }
}

for (const [button, use] of [
  ['Copy UpdateTable', () => 'aws dynamodb update-table --cli-input-json "$COPIED"'],
  ['Copy commands', (copied) => copied],
]) {
  test(`"${button}" makes a table's index through the AWS CLI`, async (t) => {
    const { dowser, visit, copy } = await openConsole(t, browser);
    await findByScanning(dowser);
    const { rule, fix } = (await dowser.control('report')).findings.find(
      (one) => one.fix.terraform,
    );
    await visit(`advice?rule=${rule}`);
    assert.equal(await copy('Copy CloudFormation'), fix.cloudformation);
    assert.equal(await copy('Copy Terraform'), fix.terraform);
    const COPIED = await copy(button);
    shell(dowser, use(COPIED), { ...awsAt(dowser), COPIED });
    const { Table } = await dowser.dynamodb('DescribeTable', { TableName: 'Notes' });
    assert.equal(Table.GlobalSecondaryIndexes.length, 1);
  });
}

test('a copied index entry, file and deploy plan do their work', async (t) => {
  const { dowser, page, visit, see, copy } = await openConsole(t, browser, SHOP);
  const file = join(dowser.folder, 'index.yaml');
  await fillDatastore(dowser);
  await visit('advice?rule=missing-index&prune=true');
  await see('adds 1 index and removes 1 index');
  const [whole, plan] = [await copy('Copy the file'), await copy('Copy the plan')];
  appendFileSync(file, await copy('Copy entry'));
  await page.getByRole('link', { name: /^Errors.* 0$/ }).waitFor();
  writeFileSync(file, whole);
  shell(dowser, 'dowser check');

  // Stands in for gcloud, with an index that is ready at the second look.
  const gcloud = `#!/bin/sh
    echo "$1 $3" >>calls
    if [ "$1" = firestore ]; then [ -e looked ] && echo READY || echo CREATING; touch looked; fi`;
  for (const [name, script] of Object.entries({ gcloud, sleep: '#!/bin/sh' })) {
    writeFileSync(join(dowser.folder, name), script);
    chmodSync(join(dowser.folder, name), 0o755);
  }
  shell(dowser, plan);
  assert.deepEqual(readFileSync(join(dowser.folder, 'calls'), 'utf8').trim().split('\n'), [
    'datastore create',
    'firestore composite',
    'firestore composite',
    'datastore cleanup',
  ]);
});

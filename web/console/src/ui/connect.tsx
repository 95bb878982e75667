import { CodeBlock } from './code';
import type { IconName } from './icon';
import { Empty } from './layout';

/** An empty page, which says how to point an app at this emulator. */
export function Connect(props: { icon: IconName; title: string; about: string }) {
  const exports = (variables: Record<string, string>) =>
    Object.entries(variables)
      .map(([name, value]) => `export ${name}=${value}`)
      .join('\n');
  // Each language's client has a variable of its own for the project.
  const datastore = exports({
    DATASTORE_EMULATOR_HOST: location.host,
    DATASTORE_PROJECT_ID: 'dowser',
    DATASTORE_DATASET: 'dowser',
    GOOGLE_CLOUD_PROJECT: 'dowser',
  });
  const dynamodb = exports({
    AWS_ENDPOINT_URL_DYNAMODB: location.origin,
    AWS_REGION: 'us-east-1',
    AWS_DEFAULT_REGION: 'us-east-1',
    AWS_ACCESS_KEY_ID: 'dowser',
    AWS_SECRET_ACCESS_KEY: 'dowser',
  });
  const ways = [
    ['Both APIs', `eval "$(dowser env --host-port '${location.hostname}:${location.port || 80}')"`],
    ['Datastore, without the dowser command', datastore],
    ['DynamoDB, without the dowser command', dynamodb],
  ];
  return (
    <Empty {...props}>
      <div class="connect">
        <p>To connect an app, set its environment and start it:</p>
        {ways.map(([name, command]) => (
          <div key={name}>
            <h3>{name}</h3>
            <CodeBlock text={command} />
          </div>
        ))}
      </div>
    </Empty>
  );
}

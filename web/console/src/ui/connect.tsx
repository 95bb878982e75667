import { CodeBlock } from './code';
import type { IconName } from './icon';
import { Empty } from './layout';

/** An empty page, which says how to point an app at this emulator. */
export function Connect(props: { icon: IconName; title: string; about: string }) {
  const ways = [
    ['Datastore', `export DATASTORE_EMULATOR_HOST=${location.host}`],
    ['DynamoDB', `export AWS_ENDPOINT_URL_DYNAMODB=${location.origin}`],
    ['Both, with a project and a region', `eval "$(dowser env --port ${location.port || 80})"`],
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

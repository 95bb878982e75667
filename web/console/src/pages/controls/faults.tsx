import { useState } from 'preact/hooks';
import { control } from '../../api/control';
import { counted, words } from '../../lib/format';
import { useAction, useLoad } from '../../lib/load';
import { Form, Select, TextInput } from '../../ui/inputs';
import { Await, Badge, Card, Outcome } from '../../ui/layout';

type Rule = { fault: string; fired: number } & Record<string, string | number>;

const FAULTS = [
  'unavailable',
  'contention',
  'throttle',
  'latency',
  'unprocessed',
  'deferred',
  'short-batch',
  'lag',
];
const TIMED_FAULTS = ['latency', 'lag'];
const APIS = [
  ['', 'Either'],
  ['datastore', 'Datastore'],
  ['dynamodb', 'DynamoDB'],
] as const;
const TEXT_FIELDS = { operation: 'Any', kind: 'Any', table: 'Any' };
const NUMBER_FIELDS = { count: 'No limit', probability: '1', milliseconds: '' };

function RuleForm({ onAdd }: { onAdd(rule: object): void }) {
  const [fields, setFields] = useState<Record<string, string>>({ fault: FAULTS[0] });
  const input = (name: string, label = words(name)) => ({
    label,
    value: fields[name] ?? '',
    onChange: (value: string) => setFields({ ...fields, [name]: value }),
  });
  const applies = (name: string) => name !== 'milliseconds' || TIMED_FAULTS.includes(fields.fault);
  const add = () => {
    const given = Object.entries(fields).filter(([name, text]) => text !== '' && applies(name));
    // What is no number goes as text, for the server to refuse.
    const typed = (name: string, text: string) =>
      name in NUMBER_FIELDS && Number.isFinite(Number(text)) ? Number(text) : text;
    onAdd(Object.fromEntries(given.map(([name, text]) => [name, typed(name, text)])));
  };
  return (
    <Form class="fields" onSubmit={add}>
      <Select captioned {...input('fault')} choices={FAULTS} />
      <Select captioned {...input('api', 'API')} choices={APIS} />
      {Object.entries({ ...TEXT_FIELDS, ...NUMBER_FIELDS }).map(([name, placeholder]) => (
        <TextInput
          key={name}
          captioned
          {...input(name)}
          placeholder={placeholder}
          disabled={!applies(name)}
        />
      ))}
      <button type="submit" class="primary">
        Add the rule
      </button>
    </Form>
  );
}

export function Faults() {
  const loaded = useLoad(() => control<{ faults: Rule[] }>('GET', 'faults'), [], true);
  const action = useAction();
  const change = async (method: string, rule?: object) => {
    await action.run(() => control(method, 'faults', rule));
    loaded.reload();
  };
  const clear = !!loaded.data?.faults.length && (
    <button type="button" class="small" onClick={() => change('DELETE')}>
      Clear all
    </button>
  );
  return (
    <Card
      title="Faults"
      about="Make calls fail or lag, as production's sometimes do."
      tools={clear}
    >
      <div class="body stack">
        <RuleForm onAdd={(rule) => change('POST', rule)} />
        <Outcome of={action} />
        <Await of={loaded}>
          {({ faults }) => (
            <ul class="list">
              {faults.map(({ fault, fired, ...limits }, at) => (
                <li key={at}>
                  <Badge tone="warning">{fault}</Badge>
                  <span class="grow">
                    {Object.entries(limits)
                      .map(([name, value]) => `${name} ${value}`)
                      .join(', ') || 'every call'}
                  </span>
                  <span class="muted">fired {counted(fired, 'time')}</span>
                </li>
              ))}
            </ul>
          )}
        </Await>
      </div>
    </Card>
  );
}

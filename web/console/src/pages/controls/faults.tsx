import { useState } from 'preact/hooks';
import { type Catalogue, control } from '../../api/control';
import { type Action, useAction } from '../../lib/action';
import { counted, words } from '../../lib/format';
import { noteWrite, useLoad } from '../../lib/load';
import { IconButton } from '../../ui/icon';
import { ActionButton, Form, Labelled, Select, TextInput } from '../../ui/inputs';
import { Await, Badge, Card, Failure } from '../../ui/layout';
import { isWorker, OwnerSelect } from './owner';

type Rule = { id: number; fault: string; fired: number } & Record<string, string | number>;

/** Each with the member that says how strong it is, if it has one. */
const FAULTS = new Map([
  ['unavailable', ''],
  ['contention', ''],
  ['throttle', ''],
  ['latency', 'milliseconds'],
  ['unprocessed', 'size'],
  ['deferred', 'size'],
  ['short-batch', 'size'],
  ['lag', 'milliseconds'],
]);
const APIS = [
  ['', 'Either'],
  ['datastore', 'Datastore'],
  ['dynamodb', 'DynamoDB'],
] as const;
const TEXT_FIELDS = { operation: 'Any', kind: 'Any', table: 'Any' };
const NUMBER_FIELDS = { count: 'No limit', probability: '1', milliseconds: '', size: '1' };

async function change(method: string, path: string, rule?: object): Promise<void> {
  await control(method, path, rule);
  noteWrite();
}

function RuleForm({ action, catalogue }: { action: Action; catalogue?: Catalogue }) {
  const [fields, setFields] = useState<Record<string, string>>({ fault: 'unavailable' });
  const [owner, setOwner] = useState('');
  const input = (name: string, label = words(name)) => ({
    label,
    value: fields[name] ?? '',
    invalid: !!action.error && new RegExp(`"${name}"|the ${name} "`).test(action.error),
    onChange: (value: string) => setFields({ ...fields, [name]: value }),
  });
  const applies = (name: string) =>
    FAULTS.get(fields.fault) === name || ![...FAULTS.values()].includes(name);
  const add = () => {
    const given = Object.entries(fields).filter(([name, text]) => text !== '' && applies(name));
    // What is no number goes as text, for the server to refuse.
    const typed = (name: string, text: string) =>
      name in NUMBER_FIELDS && Number.isFinite(Number(text)) ? Number(text) : text;
    const rule = Object.fromEntries(given.map(([name, text]) => [name, typed(name, text)]));
    if (owner) rule[isWorker({ catalogue, owner }) ? 'worker' : 'access_key'] = owner;
    return change('POST', 'faults', rule);
  };
  const hasOwners = !!(owner || catalogue?.access_keys.length || catalogue?.workers.length);
  return (
    <Form class="fields" onSubmit={() => action.run(add)}>
      <Select captioned {...input('fault')} choices={[...FAULTS.keys()]} />
      <Select captioned {...input('api', 'API')} choices={APIS} />
      {Object.entries({ ...TEXT_FIELDS, ...NUMBER_FIELDS }).map(
        ([name, placeholder]) =>
          applies(name) && (
            <TextInput key={name} captioned {...input(name)} placeholder={placeholder} />
          ),
      )}
      {hasOwners && (
        <Labelled label="Strikes">
          <OwnerSelect label="Strikes" catalogue={catalogue} owner={owner} onChange={setOwner} />
        </Labelled>
      )}
      <ActionButton class="primary" action={action}>
        Add the rule
      </ActionButton>
    </Form>
  );
}

export function Faults({ catalogue }: { catalogue?: Catalogue }) {
  const loaded = useLoad(() => control<{ faults: Rule[] }>('GET', 'faults'), [], 'live');
  const action = useAction();
  const clear = !!loaded.data?.faults.length && (
    <ActionButton class="small" action={action} work={() => change('DELETE', 'faults')}>
      Clear all
    </ActionButton>
  );
  return (
    <Card
      title="Faults"
      about="Make calls fail or lag, as production's sometimes do."
      tools={clear}
    >
      <div class="body stack">
        <RuleForm action={action} catalogue={catalogue} />
        <Failure of={action} />
        <Await of={loaded}>
          {({ faults }) => (
            <ul class="list">
              {faults.map(({ id, fault, fired, ...limits }) => (
                <li key={id}>
                  <Badge tone="warning">{fault}</Badge>
                  <span class="grow">
                    {Object.entries(limits)
                      .map(([name, value]) => `${name.replace('_', ' ')} ${value}`)
                      .join(', ') || 'every call'}
                  </span>
                  <span class="muted">fired {counted(fired, 'time')}</span>
                  <IconButton
                    icon="close"
                    label={`Remove the rule ${fault}`}
                    onClick={() => action.run(() => change('DELETE', `faults/${id}`))}
                  />
                </li>
              ))}
            </ul>
          )}
        </Await>
      </div>
    </Card>
  );
}

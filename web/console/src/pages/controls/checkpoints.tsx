import { useState } from 'preact/hooks';
import { type Catalogue, control } from '../../api/control';
import { useAction } from '../../lib/action';
import { utcTime } from '../../lib/format';
import { noteWrite, useLoad } from '../../lib/load';
import { confirmed } from '../../ui/dialog';
import { IconButton } from '../../ui/icon';
import { ActionButton, Form, TextInput } from '../../ui/inputs';
import { Await, Card, Failure } from '../../ui/layout';
import { lossOf, OwnerSelect, targetOf } from './owner';

interface Checkpoint {
  name: string;
  created: string;
}

export function Checkpoints({ catalogue }: { catalogue?: Catalogue }) {
  const loaded = useLoad(
    () => control<{ checkpoints: Checkpoint[] }>('GET', 'checkpoints'),
    [],
    'live',
  );
  const [typed, setTyped] = useState('');
  const [owner, setOwner] = useState('');
  const action = useAction();
  const change = async (method: string, name: string, suffix = '', body?: object) => {
    await control(method, `checkpoints/${encodeURIComponent(name)}${suffix}`, body);
    noteWrite();
  };
  const save = async () => {
    const taken = loaded.data?.checkpoints.some(({ name }) => name === typed);
    if (taken && !(await confirmed(`Replace ${typed}?`, 'What it holds will be lost.', 'Replace')))
      return;
    await change('PUT', typed);
    setTyped('');
    return `Saved ${typed}.`;
  };
  const restore = async (name: string) => {
    const loss = `${lossOf({ catalogue, owner })} will be replaced.`;
    if (!(await confirmed(`Restore ${name}?`, loss, 'Restore'))) return;
    await change('POST', name, '/restore', targetOf({ catalogue, owner }));
    return `Restored ${name}${owner && ` for ${owner}`}.`;
  };
  const remove = async (name: string) => {
    if (!(await confirmed(`Delete ${name}?`, 'What it holds will be lost.', 'Delete'))) return;
    await change('DELETE', name);
    return `Deleted ${name}.`;
  };
  return (
    <Card
      title="Checkpoints"
      about="Remember the present data, and return to it later."
      tools={
        <OwnerSelect label="Restore for" catalogue={catalogue} owner={owner} onChange={setOwner} />
      }
    >
      <div class="body stack">
        <Form class="line" onSubmit={() => action.run(save)}>
          <TextInput label="Checkpoint name" value={typed} onChange={setTyped} />
          <ActionButton class="primary" action={action} disabled={!typed}>
            Save
          </ActionButton>
        </Form>
        <Failure of={action} />
        <Await of={loaded}>
          {({ checkpoints }) => (
            <ul class="list">
              {checkpoints.map(({ name, created }) => (
                <li key={name}>
                  <b class="grow">{name}</b>
                  <span class="muted">{utcTime(created)}</span>
                  <ActionButton class="small" action={action} work={() => restore(name)}>
                    Restore
                  </ActionButton>
                  <IconButton
                    icon="close"
                    label={`Delete ${name}`}
                    onClick={() => action.run(() => remove(name))}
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

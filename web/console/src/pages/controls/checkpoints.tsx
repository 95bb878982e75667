import { useState } from 'preact/hooks';
import { control } from '../../api/control';
import { utcTime } from '../../lib/format';
import { useAction, useLoad } from '../../lib/load';
import { confirmed } from '../../ui/dialog';
import { IconButton } from '../../ui/icon';
import { Form, TextInput } from '../../ui/inputs';
import { Await, Card, Outcome } from '../../ui/layout';

interface Checkpoint {
  name: string;
  created: string;
}

export function Checkpoints() {
  const loaded = useLoad(
    () => control<{ checkpoints: Checkpoint[] }>('GET', 'checkpoints'),
    [],
    true,
  );
  const [typed, setTyped] = useState('');
  const action = useAction();
  const change = async (method: string, name: string, done: string, suffix = '') => {
    await action.run(async () => {
      await control(method, `checkpoints/${encodeURIComponent(name)}${suffix}`);
      return `${done} ${name}.`;
    });
    loaded.reload();
  };
  const save = async () => {
    const taken = loaded.data?.checkpoints.some(({ name }) => name === typed);
    if (taken && !(await confirmed(`Replace ${typed}?`, 'What it holds will be lost.', 'Replace')))
      return;
    setTyped('');
    await change('PUT', typed, 'Saved');
  };
  const restore = async (name: string) => {
    const yes = await confirmed(
      `Restore ${name}?`,
      'The present data of both APIs will be lost.',
      'Restore',
    );
    if (yes) await change('POST', name, 'Restored', '/restore');
  };
  const remove = async (name: string) => {
    const yes = await confirmed(`Delete ${name}?`, 'What it holds will be lost.', 'Delete');
    if (yes) await change('DELETE', name, 'Deleted');
  };
  return (
    <Card title="Checkpoints" about="Remember the present data, and return to it later.">
      <div class="body stack">
        <Form class="line" onSubmit={save}>
          <TextInput label="Checkpoint name" value={typed} onChange={setTyped} />
          <button type="submit" class="primary" disabled={!typed}>
            Save
          </button>
        </Form>
        <Outcome of={action} />
        <Await of={loaded}>
          {({ checkpoints }) => (
            <ul class="list">
              {checkpoints.map(({ name, created }) => (
                <li key={name}>
                  <b class="grow">{name}</b>
                  <span class="muted">{utcTime(created)}</span>
                  <button type="button" class="small" onClick={() => restore(name)}>
                    Restore
                  </button>
                  <IconButton icon="close" label={`Delete ${name}`} onClick={() => remove(name)} />
                </li>
              ))}
            </ul>
          )}
        </Await>
      </div>
    </Card>
  );
}

import { useState } from 'preact/hooks';
import { dynamodb } from '../../api/dynamodb';
import { useAction } from '../../lib/load';
import { go, href } from '../../lib/route';
import { Dialog } from '../../ui/dialog';
import { Form, Labelled, Select, TextInput } from '../../ui/inputs';
import { Outcome } from '../../ui/layout';
import { KEY_TYPES } from '../../values/dialects';
import { typeChoices } from '../../values/editor';

const KEY_LABELS = ['Partition key', 'Sort key, if any'];

export function NewTable({ onChanged }: { onChanged(): void }) {
  const [name, setName] = useState('');
  const [keys, setKeys] = useState(
    KEY_LABELS.map(() => ({ AttributeName: '', AttributeType: 'S' })),
  );
  const action = useAction();
  const close = () => go({ new: undefined });
  const create = async () => {
    const given = keys[1].AttributeName ? keys : [keys[0]];
    await dynamodb('CreateTable', {
      TableName: name,
      BillingMode: 'PAY_PER_REQUEST',
      AttributeDefinitions: given,
      KeySchema: given.map(({ AttributeName }, at) => ({
        AttributeName,
        KeyType: at ? 'RANGE' : 'HASH',
      })),
    });
    onChanged();
    location.assign(href('data', { table: name }));
  };
  const keyFields = keys.map((key, at) => (
    <Labelled key={at} label={KEY_LABELS[at]}>
      <div class="line">
        <TextInput
          label={KEY_LABELS[at]}
          placeholder="Attribute"
          value={key.AttributeName}
          onChange={(AttributeName) => setKeys(keys.with(at, { ...key, AttributeName }))}
        />
        <Select
          label={`Type of: ${KEY_LABELS[at]}`}
          value={key.AttributeType}
          choices={typeChoices(KEY_TYPES)}
          onChange={(AttributeType) => setKeys(keys.with(at, { ...key, AttributeType }))}
        />
      </div>
    </Labelled>
  ));
  return (
    <Dialog class="question" label="New table" onDismiss={close}>
      <Form class="stack" onSubmit={() => action.run(create)}>
        <h2>New table</h2>
        <TextInput captioned label="Name" value={name} onChange={setName} />
        {keyFields}
        <Outcome of={action} />
        <div class="row end">
          <button type="button" onClick={close}>
            Cancel
          </button>
          <button type="submit" class="primary">
            Create
          </button>
        </div>
      </Form>
    </Dialog>
  );
}

import { useState } from 'preact/hooks';
import { dynamodb } from '../../api/dynamodb';
import { useAction } from '../../lib/action';
import { noteWrite } from '../../lib/load';
import { go, href } from '../../lib/route';
import { Dialog, useUnsaved } from '../../ui/dialog';
import { Icon, IconButton } from '../../ui/icon';
import { ActionButton, Form, Labelled, Select, TextInput } from '../../ui/inputs';
import { Failure } from '../../ui/layout';
import { KEY_TYPES } from '../../values/dialects';
import { typeChoices } from '../../values/value-input';

interface Attribute {
  AttributeName: string;
  AttributeType: string;
}

/** A partition key, and a sort key whose name may be empty. */
type KeyPair = Attribute[];

interface IndexDesign {
  name: string;
  scope: string;
  projection: string;
  keys: KeyPair;
}

interface TableDesign {
  name: string;
  keys: KeyPair;
  indexes: IndexDesign[];
}

const KEY_LABELS = ['Partition key', 'Sort key, if any'];
const NO_KEYS = KEY_LABELS.map(() => ({ AttributeName: '', AttributeType: 'S' }));
const NO_TABLE: TableDesign = { name: '', keys: NO_KEYS, indexes: [] };
const NO_INDEX: IndexDesign = { name: '', scope: 'Global', projection: 'ALL', keys: NO_KEYS };

function createRequest({ name, keys, indexes }: TableDesign) {
  const types = new Map<string, string>();
  const schemaOf = (pair: KeyPair) =>
    pair.slice(0, pair[1].AttributeName ? 2 : 1).map(({ AttributeName, AttributeType }, at) => {
      if (!AttributeName) throw new Error('The table and each index need a partition key.');
      if ((types.get(AttributeName) ?? AttributeType) !== AttributeType) {
        throw new Error(`${AttributeName} must have the same type in every key.`);
      }
      types.set(AttributeName, AttributeType);
      return { AttributeName, KeyType: at ? 'RANGE' : 'HASH' };
    });
  const indexesOf = (scope: string) => {
    const chosen = indexes.filter((index) => index.scope === scope);
    if (chosen.length === 0) return undefined;
    return chosen.map((index) => ({
      IndexName: index.name,
      KeySchema: schemaOf(scope === 'Local' ? [keys[0], index.keys[1]] : index.keys),
      Projection: { ProjectionType: index.projection },
    }));
  };
  return {
    TableName: name,
    BillingMode: 'PAY_PER_REQUEST',
    KeySchema: schemaOf(keys),
    GlobalSecondaryIndexes: indexesOf('Global'),
    LocalSecondaryIndexes: indexesOf('Local'),
    AttributeDefinitions: [...types].map(([AttributeName, AttributeType]) => ({
      AttributeName,
      AttributeType,
    })),
  };
}

/** A local index has the `partition` key of its table. */
function KeyFields(props: {
  keys: KeyPair;
  of?: string;
  partition?: Attribute;
  onChange(keys: KeyPair): void;
}) {
  const { keys, of = '', partition, onChange } = props;
  return (
    <div class="fields pairs">
      {[partition ?? keys[0], keys[1]].map((key, at) => (
        <Labelled key={at} label={KEY_LABELS[at]}>
          <div class="line">
            <TextInput
              label={KEY_LABELS[at] + of}
              placeholder="Attribute"
              value={key.AttributeName}
              disabled={key === partition}
              onChange={(AttributeName) => onChange(keys.with(at, { ...key, AttributeName }))}
            />
            <Select
              label={`Type of: ${KEY_LABELS[at]}${of}`}
              value={key.AttributeType}
              disabled={key === partition}
              choices={typeChoices(KEY_TYPES)}
              onChange={(AttributeType) => onChange(keys.with(at, { ...key, AttributeType }))}
            />
          </div>
        </Labelled>
      ))}
    </div>
  );
}

function IndexFields(props: { table: TableDesign; at: number; onChange(to: IndexDesign[]): void }) {
  const { table, at, onChange } = props;
  const index = table.indexes[at];
  const of = ` of index ${at + 1}`;
  const change = (parts: Partial<IndexDesign>) =>
    onChange(table.indexes.with(at, { ...index, ...parts }));
  return (
    <div class="stack index-design">
      <div class="line">
        <TextInput label={`Name${of}`} value={index.name} onChange={(name) => change({ name })} />
        <Select
          label={`Scope${of}`}
          value={index.scope}
          choices={['Global', 'Local']}
          onChange={(scope) => change({ scope })}
        />
        <Select
          label={`Projection${of}`}
          value={index.projection}
          choices={[
            ['ALL', 'All attributes'],
            ['KEYS_ONLY', 'Keys only'],
          ]}
          onChange={(projection) => change({ projection })}
        />
        <IconButton
          icon="close"
          label={`Remove index ${at + 1}`}
          onClick={() => onChange(table.indexes.toSpliced(at, 1))}
        />
      </div>
      <KeyFields
        keys={index.keys}
        of={of}
        partition={index.scope === 'Local' ? table.keys[0] : undefined}
        onChange={(keys) => change({ keys })}
      />
    </div>
  );
}

export function NewTable() {
  const [table, setTable] = useState(NO_TABLE);
  const change = (parts: Partial<TableDesign>) => setTable({ ...table, ...parts });
  const action = useAction();
  const { leave, dismiss } = useUnsaved(table !== NO_TABLE);
  const cancel = () => dismiss(() => go({ new: undefined }));
  const create = async () => {
    await dynamodb('CreateTable', createRequest(table));
    noteWrite();
    leave(() => location.assign(href('data', { table: table.name })));
  };
  return (
    <Dialog class="question wide" label="New table" onDismiss={cancel}>
      <Form class="stack" onSubmit={() => action.run(create)}>
        <h2>New table</h2>
        <TextInput
          captioned
          label="Name"
          value={table.name}
          onChange={(name) => change({ name })}
        />
        <KeyFields keys={table.keys} onChange={(keys) => change({ keys })} />
        {table.indexes.map((_, at) => (
          <IndexFields key={at} table={table} at={at} onChange={(indexes) => change({ indexes })} />
        ))}
        <Failure of={action} />
        <div class="row">
          <button type="button" onClick={() => change({ indexes: [...table.indexes, NO_INDEX] })}>
            <Icon name="plus" />
            Add index
          </button>
          <span class="grow" />
          <button type="button" onClick={cancel}>
            Cancel
          </button>
          <ActionButton class="primary" action={action}>
            Create
          </ActionButton>
        </div>
      </Form>
    </Dialog>
  );
}

import { useState } from 'preact/hooks';
import { control } from '../../api/control';
import { counted } from '../../lib/format';
import { useAction } from '../../lib/load';
import { confirmed } from '../../ui/dialog';
import { Select, TextInput } from '../../ui/inputs';
import { Card, Outcome } from '../../ui/layout';

const FORMATS = [
  ['jsonl', 'JSON Lines, both APIs'],
  ['datastore', 'Datastore export'],
  ['dynamodb', 'DynamoDB export'],
] as const;

export function Transfer() {
  const [path, setPath] = useState('');
  const [project, setProject] = useState('');
  const [table, setTable] = useState('');
  const [format, setFormat] = useState('jsonl');
  const action = useAction();
  const transfer = async (verb: string, request: object = {}) => {
    const body = { path, project: project || undefined, table: table || undefined, ...request };
    const answer = await control<Record<'entities' | 'tables' | 'items', number>>(
      'POST',
      verb.toLowerCase(),
      body,
    );
    const entities = counted(answer.entities, 'entity', 'entities');
    return `${verb}ed ${entities}, and ${counted(answer.items, 'item')} in ${counted(answer.tables, 'table')}.`;
  };
  const importData = async () => {
    const loss = 'Entities and items with the same keys will be overwritten.';
    return (await confirmed(`Import ${path}?`, loss, 'Import')) && transfer('Import');
  };
  return (
    <Card title="Import and export" about="Paths lie inside the folder given to --allow-files.">
      <div class="body stack">
        <div class="fields pairs">
          <TextInput
            captioned
            label="Path"
            placeholder="seed.jsonl"
            value={path}
            onChange={setPath}
          />
          <TextInput
            captioned
            label="Project"
            placeholder="Optional"
            value={project}
            onChange={setProject}
          />
          <TextInput
            captioned
            label="Table"
            placeholder="Optional"
            value={table}
            onChange={setTable}
          />
          <Select
            captioned
            label="Export as"
            value={format}
            choices={FORMATS}
            onChange={setFormat}
          />
        </div>
        <div class="row">
          <button type="button" disabled={!path} onClick={() => action.run(importData)}>
            Import
          </button>
          <button
            type="button"
            disabled={!path}
            onClick={() => action.run(() => transfer('Export', { format }))}
          >
            Export
          </button>
        </div>
        <Outcome of={action} />
      </div>
    </Card>
  );
}

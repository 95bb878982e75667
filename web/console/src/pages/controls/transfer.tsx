import { useState } from 'preact/hooks';
import { control } from '../../api/control';
import { number } from '../../lib/format';
import { useAction } from '../../lib/load';
import { confirmed } from '../../ui/dialog';
import { Labelled, Select, TextInput } from '../../ui/inputs';
import { Card, Outcome } from '../../ui/layout';

const FORMATS = [
  ['jsonl', 'JSON Lines, both APIs'],
  ['datastore', 'Datastore export'],
  ['dynamodb', 'DynamoDB export'],
] as const;

export function Transfer() {
  const [path, setPath] = useState('');
  const [project, setProject] = useState('');
  const [format, setFormat] = useState('jsonl');
  const action = useAction();
  const transfer = async (verb: string, request: object = {}) => {
    const body = { path, project: project || undefined, ...request };
    const answer = await control<Record<string, unknown>>('POST', verb.toLowerCase(), body);
    const counts = Object.entries(answer).flatMap(([name, count]) =>
      typeof count === 'number' ? `${name} ${number(count)}` : [],
    );
    return `${verb}ed ${path}: ${counts.join(', ')}.`;
  };
  const importData = async () => {
    const loss = 'Entities and items with the same keys will be overwritten.';
    return (await confirmed(`Import ${path}?`, loss, 'Import')) && transfer('Import');
  };
  return (
    <Card title="Import and export" about="Paths lie inside the folder given to --allow-files.">
      <div class="body stack">
        <div class="fields">
          <Labelled label="Path">
            <TextInput label="Path" placeholder="seed.jsonl" value={path} onChange={setPath} />
          </Labelled>
          <Labelled label="Project">
            <TextInput
              label="Project"
              placeholder="Optional"
              value={project}
              onChange={setProject}
            />
          </Labelled>
          <Labelled label="Export as">
            <Select label="Export as" value={format} choices={FORMATS} onChange={setFormat} />
          </Labelled>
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

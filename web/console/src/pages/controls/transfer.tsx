import { useState } from 'preact/hooks';
import { accessKey } from '../../api/account';
import { type Catalogue, control } from '../../api/control';
import { useAction } from '../../lib/action';
import { counted, listed } from '../../lib/format';
import { noteWrite } from '../../lib/load';
import { ownerChoices } from '../../ui/account';
import { confirmed } from '../../ui/dialog';
import { ActionButton, Select, TextInput } from '../../ui/inputs';
import { Card, Failure } from '../../ui/layout';

const FORMATS = [
  ['jsonl', 'JSON Lines, both APIs'],
  ['datastore', 'Datastore export'],
  ['dynamodb', 'DynamoDB export'],
] as const;

type Request = Record<'path' | 'project' | 'table' | 'access_key' | 'format', string>;
type Moved = Record<'entities' | 'tables' | 'items', number>;

function movedText({ entities, tables, items }: Moved): string {
  const parts = [
    entities > 0 && counted(entities, 'entity', 'entities'),
    tables > 0 && counted(tables, 'table'),
    items > 0 && counted(items, 'item'),
  ];
  return listed(parts.filter((part) => part !== false)) || 'nothing';
}

/** What an export would pass over, although the user has not named a project or a table. */
function leftOut(request: Request, catalogue?: Catalogue): string {
  const { access_key: owner, project, table, format } = request;
  if (!catalogue || project || table || format === 'datastore') return '';
  const others = [...catalogue.access_keys, ...catalogue.workers].filter((name) => name !== owner);
  const parts = [
    owner !== '' &&
      format === 'jsonl' &&
      catalogue.kinds.length > 0 &&
      'entities, unless you name their project',
    others.length > 0 && `the tables of ${listed(others)}`,
  ];
  return parts.filter(Boolean).join(', and ');
}

export function Transfer({ catalogue }: { catalogue?: Catalogue }) {
  const [typed, setTyped] = useState<Partial<Request>>({});
  const request: Request = {
    path: '',
    project: '',
    table: '',
    access_key: accessKey(),
    format: 'jsonl',
    ...typed,
  };
  const [doing, setDoing] = useState('');
  const action = useAction();
  const input = (name: keyof Request, label: string) => ({
    captioned: true as const,
    label,
    value: request[name],
    onChange: (value: string) => setTyped({ ...typed, [name]: value }),
  });
  const transfer = async (verb: string, body: Partial<Request>) => {
    const given = Object.fromEntries(Object.entries(body).filter(([, value]) => value));
    setDoing(`${verb}ing…`);
    const moved = await control<Moved>('POST', verb.toLowerCase(), given).finally(() =>
      setDoing(''),
    );
    noteWrite();
    return `${verb}ed ${movedText(moved)}.`;
  };
  const importData = async () => {
    const whose = request.access_key && ` Items go to the tables of ${request.access_key}.`;
    const loss = `Entities and items with the same keys will be overwritten.${whose}`;
    if (!(await confirmed(`Import ${request.path}?`, loss, 'Import'))) return;
    return transfer('Import', { ...request, format: '' });
  };
  const omitted = leftOut(request, catalogue);
  const exportData = async () =>
    (await transfer('Export', request)) + (omitted && ` Left out: ${omitted}.`);
  const owners = ownerChoices(catalogue);
  return (
    <Card title="Import and export" about="Paths lie inside the folder given to --allow-files.">
      <div class="body stack" aria-busy={!!doing}>
        <div class="fields pairs">
          <TextInput {...input('path', 'Path')} placeholder="seed.jsonl" />
          <Select {...input('format', 'Export as')} choices={FORMATS} />
          <TextInput {...input('project', 'Project')} placeholder="All" />
          <TextInput {...input('table', 'Table')} placeholder="All" />
          {owners.length > 0 && (
            <Select
              {...input('access_key', 'Tables of')}
              choices={[['', 'Shared tables'], ...owners]}
            />
          )}
        </div>
        {(request.project || request.table) && (
          <p class="muted">
            Only that one is moved. If a file holds just one, an import gives it this name.
          </p>
        )}
        {omitted && <p class="notice warning">An export leaves out {omitted}.</p>}
        <div class="row">
          <ActionButton action={action} work={importData} disabled={!request.path}>
            Import
          </ActionButton>
          <ActionButton action={action} work={exportData} disabled={!request.path}>
            Export
          </ActionButton>
          {doing && <span class="busy">{doing}</span>}
        </div>
        <Failure of={action} />
      </div>
    </Card>
  );
}

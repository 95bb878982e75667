import { useState } from 'preact/hooks';
import type { Key } from '../api/datastore';
import { counted } from '../lib/format';
import { Icon, IconButton } from '../ui/icon';
import { Checkbox, Select, TextInput } from '../ui/inputs';
import { useFirst } from '../ui/layout';
import { type Dialect, type Draft, newDraft, typeNamed, type ValueType } from './draft';
import { KeyEditor } from './key-editor';
import { entityHref, keyText } from './keys';

export interface EditorSettings {
  dialect: Dialect;
  /** Where a new key value points. */
  partitionId?: Key['partitionId'];
}

interface ValueProps {
  draft: Draft;
  label: string;
  disabled?: boolean;
  onChange(draft: Draft): void;
}

export function typeChoices(types: ValueType[]) {
  return types.map(({ wire, label }) => [wire, label] as const);
}

/** Keeps as much of the value as the new type can hold. */
export function retyped(draft: Draft, type: ValueType, { partitionId }: EditorSettings): Draft {
  const textual = [type, draft.type].every(({ form }) => form === 'string' || form === 'text');
  return {
    ...newDraft(type, textual ? { text: draft.text, escaped: draft.escaped } : {}),
    id: draft.id,
    name: draft.name,
    key: type.form === 'key' ? { partitionId, path: [{ kind: '' }] } : undefined,
    // Datastore has the flag on an array's elements, not on the array.
    unindexed: draft.unindexed && type.form !== 'list',
  };
}

function KeyValue({ draft, onChange }: ValueProps) {
  const { key = {} } = draft;
  const [editing, setEditing] = useState(!key.path?.[0]?.kind);
  if (editing) return <KeyEditor value={key} onChange={(to) => onChange({ ...draft, key: to })} />;
  return (
    <span class="row">
      <a href={entityHref(key)}>{keyText(key)}</a>
      <button type="button" class="small" onClick={() => setEditing(true)}>
        Change
      </button>
    </span>
  );
}

export function ValueInput(props: ValueProps) {
  const { draft, label, disabled, onChange } = props;
  const { type, text, children } = draft;
  const input = {
    label,
    disabled,
    value: text,
    onChange: (to: string) => onChange({ ...draft, text: to }),
  };
  switch (type.form) {
    case 'string':
      return (
        <textarea
          aria-label={label}
          title={draft.escaped ? 'As a JSON string, since it has carriage returns' : undefined}
          rows={1}
          value={text}
          disabled={disabled}
          spellcheck={false}
          onInput={(event) => input.onChange(event.currentTarget.value)}
        />
      );
    case 'text':
      return <TextInput {...input} placeholder={type.example} />;
    case 'boolean':
      return <Select {...input} choices={['true', 'false']} />;
    case 'key':
      return <KeyValue {...props} />;
    case 'null':
      return <span />;
    default:
      return (
        <span class="muted">
          {counted(children.length, 'value')}
          {draft.key?.path && `, with the key ${keyText(draft.key)}`}
        </span>
      );
  }
}

function FieldEditor(props: {
  settings: EditorSettings;
  parent: ValueType;
  draft: Draft;
  position: number;
  fixed?: Fixed;
  onChange(draft?: Draft): void;
}) {
  const { settings, parent, draft, position, onChange } = props;
  const { dialect } = settings;
  const isKey = props.fixed !== undefined && position < props.fixed.count;
  const named = parent.form === 'map';
  const label = named ? draft.name || `new ${dialect.noun}` : `element ${position + 1}`;
  return (
    <li>
      <div class="field">
        {named ? (
          <TextInput
            label={`Name of ${label}`}
            placeholder="Name"
            value={draft.name}
            disabled={isKey}
            onChange={(name) => onChange({ ...draft, name })}
          />
        ) : (
          <span class="muted position">{position + 1}</span>
        )}
        <Select
          label={`Type of ${label}`}
          value={draft.type.wire}
          choices={typeChoices(dialect.types)}
          disabled={isKey || parent.member !== undefined}
          onChange={(wire) => onChange(retyped(draft, typeNamed(dialect, wire), settings))}
        />
        <ValueInput
          draft={draft}
          label={`Value of ${label}`}
          disabled={isKey && props.fixed?.values}
          onChange={onChange}
        />
        <span class={dialect.hasIndexFlags ? 'flag' : ''}>
          {dialect.hasIndexFlags && draft.type.form !== 'list' && (
            <Checkbox
              label="Indexed"
              checked={!draft.unindexed}
              onChange={(on) => onChange({ ...draft, unindexed: !on })}
            />
          )}
        </span>
        {!isKey && <IconButton icon="close" label={`Remove ${label}`} onClick={() => onChange()} />}
      </div>
      {['list', 'map'].includes(draft.type.form) && (
        <MembersEditor settings={settings} draft={draft} onChange={onChange} />
      )}
    </li>
  );
}

/** The first `count` members keep their names and types and, with `values`, those too. */
export interface Fixed {
  count: number;
  values: boolean;
}

/** Edits the members of a list, set or map. */
export function MembersEditor(props: {
  settings: EditorSettings;
  draft: Draft;
  fixed?: Fixed;
  onChange(draft: Draft): void;
}) {
  const { settings, draft, fixed, onChange } = props;
  const { type, children } = draft;
  const [shown, more] = useFirst(children, 100);
  const replace = (at: number, child?: Draft) =>
    onChange({ ...draft, children: children.toSpliced(at, 1, ...(child ? [child] : [])) });
  const add = () => replace(children.length, newDraft(type.member ?? settings.dialect.types[0]));
  return (
    <ul class="members">
      {shown.map((child, at) => (
        <FieldEditor
          key={child.id}
          settings={settings}
          parent={type}
          draft={child}
          position={at}
          fixed={fixed}
          onChange={(to) => replace(at, to)}
        />
      ))}
      <li>
        {more || (
          <button type="button" class="quiet small" onClick={add}>
            <Icon name="plus" />
            Add {type.form === 'map' ? settings.dialect.noun : 'element'}
          </button>
        )}
      </li>
    </ul>
  );
}

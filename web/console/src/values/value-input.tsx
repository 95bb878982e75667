import { useState } from 'preact/hooks';
import type { Key } from '../api/datastore';
import { counted } from '../lib/format';
import { Select, TextInput } from '../ui/inputs';
import { type Draft, newDraft, parsedText, type ValueType } from './draft';
import { TIMESTAMP } from './formats';
import { KeyEditor } from './key-editor';
import { entityHref, keyText } from './keys';

interface ValueProps {
  draft: Draft;
  label: string;
  disabled?: boolean;
  invalid?: boolean;
  /** That of the entity, for a key value that is typed here. */
  partitionId?: Key['partitionId'];
  onChange(draft: Draft): void;
}

export function typeChoices(types: ValueType[]) {
  return types.map(({ wire, label }) => [wire, label] as const);
}

export function blankDraft(type: ValueType): Draft {
  return newDraft(
    type,
    type.form === 'key' ? { key: { path: [{ kind: '' }] }, inherits: true } : {},
  );
}

/** Keeps as much of the value as the new type can hold. */
export function retyped(draft: Draft, type: ValueType): Draft {
  const { id, name, unindexed, text, escaped } = draft;
  const textual = [type, draft.type].every(({ form }) => form === 'string' || form === 'text');
  return { ...blankDraft(type), ...(textual && { text, escaped }), id, name, unindexed };
}

/** How a date was understood, unless it was typed in just that form. */
export function readingOf(draft: Draft): string | undefined {
  const parsed = draft.type.format === TIMESTAMP ? parsedText(draft) : undefined;
  return parsed && parsed !== draft.text ? `Taken as ${parsed}` : undefined;
}

function KeyValue({ draft, invalid, partitionId, onChange }: ValueProps) {
  const { key = {} } = draft;
  const [editing, setEditing] = useState(!!draft.inherits);
  if (editing) {
    return (
      <KeyEditor
        value={key}
        namespace={draft.inherits ? partitionId?.namespaceId : ''}
        invalid={invalid}
        onChange={(to) => onChange({ ...draft, key: to })}
      />
    );
  }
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
  const { draft, label, disabled, invalid, onChange } = props;
  const { type, text, children } = draft;
  const input = {
    label,
    disabled,
    invalid,
    value: text,
    onChange: (to: string) => onChange({ ...draft, text: to }),
  };
  switch (type.form) {
    case 'string':
      return (
        <textarea
          aria-label={label}
          aria-invalid={invalid}
          title={draft.escaped ? 'As a JSON string, since it has carriage returns' : undefined}
          rows={1}
          value={text}
          disabled={disabled}
          spellcheck={false}
          onInput={(event) => input.onChange(event.currentTarget.value)}
        />
      );
    case 'text':
      return <TextInput {...input} placeholder={type.format?.example} />;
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

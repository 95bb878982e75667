import type { Key, PathElement } from '../api/datastore';
import { IconButton } from '../ui/icon';
import { Select, TextInput } from '../ui/inputs';
import { pathProblem } from './keys';

const STYLES = [
  ['name', 'Name'],
  ['id', 'ID'],
] as const;

function ElementEditor(props: {
  element: PathElement;
  invalid?: boolean;
  onChange(element: PathElement): void;
}) {
  const { kind, id, name } = props.element;
  const style = name === undefined ? 'id' : 'name';
  const change = (newStyle: string, text: string) =>
    props.onChange(newStyle === 'name' ? { kind, name: text } : { kind, id: text || undefined });
  const text = name ?? id ?? '';
  return (
    <>
      <TextInput
        label="Kind"
        value={kind}
        invalid={props.invalid && !kind}
        onChange={(typed) => props.onChange({ ...props.element, kind: typed })}
      />
      <Select
        label="Name or ID"
        value={style}
        choices={STYLES}
        onChange={(to) => change(to, text)}
      />
      <TextInput
        label={style === 'id' ? 'ID' : 'Key name'}
        value={text}
        invalid={props.invalid && !!kind && !!pathProblem([props.element])}
        onChange={(typed) => change(style, typed)}
      />
    </>
  );
}

export function KeyEditor(props: {
  value: Key;
  /** Stands until another is typed. */
  namespace?: string;
  invalid?: boolean;
  onChange(key: Key): void;
}) {
  const { value, onChange } = props;
  const { partitionId, path = [{ kind: '' }] } = value;
  const setPath = (changed: PathElement[]) => onChange({ partitionId, path: changed });
  return (
    <div class="key-editor">
      {path.map((element, at) => (
        <div key={at} class="line">
          <ElementEditor
            element={element}
            invalid={props.invalid}
            onChange={(to) => setPath(path.with(at, to))}
          />
          {at < path.length - 1 ? (
            <IconButton
              icon="close"
              label="Remove the ancestor"
              onClick={() => setPath(path.toSpliced(at, 1))}
            />
          ) : (
            <IconButton
              icon="plus"
              label="Add an ancestor"
              onClick={() => setPath([{ kind: '' }, ...path])}
            />
          )}
        </div>
      ))}
      <TextInput
        label="Namespace"
        placeholder="Default namespace"
        value={partitionId?.namespaceId ?? props.namespace ?? ''}
        onChange={(namespaceId) => onChange({ path, partitionId: { ...partitionId, namespaceId } })}
      />
    </div>
  );
}

import { useState } from 'preact/hooks';
import { type EntityResult, type Key, keyIn, lookup, mutate } from '../../api/datastore';
import { useLoad } from '../../lib/load';
import { href, type Params } from '../../lib/route';
import { Labelled, TextInput } from '../../ui/inputs';
import { DATASTORE } from '../../values/dialects';
import { type Draft, readMap, writeMap } from '../../values/draft';
import { KeyEditor } from '../../values/key-editor';
import {
  elementText,
  entityHref,
  keyFrom,
  keyParams,
  keyText,
  partitionFrom,
} from '../../values/keys';
import { type Opened, Sheet } from './sheet';

function entityOf(key: Key, values: Draft[]) {
  return { key, properties: writeMap(DATASTORE, values) };
}

function unsaved(key: Key): Opened {
  return { values: [], save: (values) => mutate(key, { insert: entityOf(key, values) }) };
}

function opened(key: Key, found?: EntityResult): Opened {
  if (!found)
    return { ...unsaved(key), about: <p class="notice warning">No entity has this key.</p> };
  // The version makes a write fail if the app has changed the entity meanwhile.
  const baseVersion = found.version;
  return {
    values: readMap(DATASTORE, found.entity.properties),
    save: (values) => mutate(key, { update: entityOf(key, values), baseVersion }),
    remove: () => mutate(key, { delete: key, baseVersion }),
  };
}

function Relatives({ of: key }: { of: Key }) {
  const { path = [] } = key;
  const { key: under, ...place } = keyParams(key);
  return (
    <nav class="row relatives" aria-label="Related">
      {path.slice(0, -1).map((element, at) => (
        <a key={at} href={entityHref({ ...key, path: path.slice(0, at + 1) })}>
          Ancestor {elementText(element)}
        </a>
      ))}
      <a href={href('data', { ...place, under })}>Descendants</a>
      <a href={href('indexes', keyParams(key))}>Index entries</a>
    </nav>
  );
}

function NewKey({ value, onChange }: { value: Key; onChange(key: Key): void }) {
  const { partitionId } = value;
  return (
    <div class="new-key">
      <TextInput
        captioned
        label="Project"
        value={partitionId?.projectId ?? ''}
        onChange={(projectId) => onChange({ ...value, partitionId: { ...partitionId, projectId } })}
      />
      <Labelled label="Key. Leave its ID empty to have one chosen.">
        <KeyEditor value={value} onChange={onChange} />
      </Labelled>
    </div>
  );
}

export function EntitySheet({ params, onChanged }: { params: Params; onChanged(): void }) {
  const given = keyFrom(params);
  const [typed, setTyped] = useState(keyIn(partitionFrom(params), [{ kind: params.kind ?? '' }]));
  const stored = useLoad(async () => given && opened(given, await lookup(given)), [given]);
  return (
    <Sheet
      title={given ? keyText(given) : 'New entity'}
      settings={{ dialect: DATASTORE, partitionId: (given ?? typed).partitionId }}
      record={given ? stored : { ...stored, data: unsaved(typed) }}
      onChanged={onChanged}
    >
      {given ? <Relatives of={given} /> : <NewKey value={typed} onChange={setTyped} />}
    </Sheet>
  );
}

import { useState } from 'preact/hooks';
import { type Key, keyIn, lookup, mutate, partitionOf } from '../../api/datastore';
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
  pathProblem,
} from '../../values/keys';
import { showingFresh } from './browser';
import { type Opened, Sheet } from './sheet';

// Done only now, since the entity's project and namespace may be typed after its values.
function inPartition(draft: Draft, partitionId: Key['partitionId']): Draft {
  const children = draft.children.map((child) => inPartition(child, partitionId));
  if (!draft.inherits) return { ...draft, children };
  const key = { ...draft.key, partitionId: { ...partitionId, ...draft.key?.partitionId } };
  return { ...draft, key };
}

function entityOf(key: Key, values: Draft[]) {
  const placed = values.map((value) => inPartition(value, key.partitionId));
  return { key, properties: writeMap(DATASTORE, placed) };
}

async function create(typed: Key, values: Draft[], params: Params): Promise<Params> {
  const key = await mutate(typed, { insert: entityOf(typed, values) });
  const kind = key.path?.at(-1)?.kind;
  const place = { ...partitionOf(key), kind, table: undefined, view: undefined };
  // Another kind has no use for this one's filters.
  const others = kind === params.kind ? {} : { where: undefined, sort: undefined, desc: undefined };
  return { ...place, ...others, under: undefined, ...showingFresh(key.path) };
}

async function openEntity(key: Key, params: Params): Promise<Opened> {
  const found = await lookup(key);
  if (!found) {
    const about = <p class="notice warning">No entity has this key.</p>;
    return { values: [], about, save: (values) => create(key, values, params) };
  }
  // The version makes a write fail if the app has changed the entity meanwhile.
  const baseVersion = found.version;
  return {
    values: readMap(DATASTORE, found.entity.properties),
    async save(values) {
      await mutate(key, { update: entityOf(key, values), baseVersion });
      return undefined;
    },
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

function NewEntity({ params }: { params: Params }) {
  const [typed, setTyped] = useState<Key>();
  const key = typed ?? keyIn(partitionFrom(params), [{ kind: params.kind ?? '' }]);
  const { partitionId } = key;
  const keyProblem = pathProblem(key.path ?? [], true);
  const problem = partitionId?.projectId ? keyProblem : 'Give the project.';
  const save = (values: Draft[]) => create(key, values, params);
  return (
    <Sheet
      title="New entity"
      settings={{ dialect: DATASTORE, partitionId }}
      open={async () => ({ values: [], save })}
      save={save}
      head={{ changed: !!typed, problem }}
    >
      {(marksProblems) => (
        <div class="new-key">
          <TextInput
            captioned
            label="Project"
            value={partitionId?.projectId ?? ''}
            invalid={marksProblems && !partitionId?.projectId}
            onChange={(projectId) =>
              setTyped({ ...key, partitionId: { ...partitionId, projectId } })
            }
          />
          <Labelled label="Key. Leave its ID empty to have one chosen.">
            <KeyEditor value={key} invalid={marksProblems && !!keyProblem} onChange={setTyped} />
            {marksProblems && problem && <p class="remark error">{problem}</p>}
          </Labelled>
        </div>
      )}
    </Sheet>
  );
}

export function EntitySheet({ params }: { params: Params }) {
  const key = keyFrom(params);
  if (!key) return <NewEntity params={params} />;
  return (
    <Sheet
      title={keyText(key)}
      settings={{ dialect: DATASTORE, partitionId: key.partitionId }}
      open={() => openEntity(key, params)}
    >
      {() => <Relatives of={key} />}
    </Sheet>
  );
}

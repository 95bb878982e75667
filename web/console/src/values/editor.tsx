import type { Key } from '../api/datastore';
import { Icon, IconButton } from '../ui/icon';
import { Checkbox, Select, TextInput } from '../ui/inputs';
import { useFirst } from '../ui/layout';
import { type Dialect, type Draft, nameProblems, typeNamed, valueProblem } from './draft';
import { blankDraft, readingOf, retyped, typeChoices, ValueInput } from './value-input';

export interface EditorSettings {
  dialect: Dialect;
  /** That of the entity. */
  partitionId?: Key['partitionId'];
  /** Set once the user has tried to save, so that no value is marked while it is first typed. */
  marksProblems?: boolean;
  /** Why the server refused to save. The value that it names is marked. */
  refusal?: string;
}

/** The first `count` members keep their names and types and, with `values`, those too. */
export interface Fixed {
  count: number;
  values: boolean;
}

function IndexFlag({ draft, onChange }: { draft: Draft; onChange(draft: Draft): void }) {
  const mixed = draft.flags === 'mixed';
  return (
    <Checkbox
      label="Indexed"
      checked={!draft.unindexed}
      mixed={mixed}
      onChange={(on) =>
        onChange({ ...draft, unindexed: !on, flags: mixed ? undefined : draft.flags })
      }
    />
  );
}

function FieldEditor(props: {
  settings: EditorSettings;
  parent: Draft;
  position: number;
  nameProblem?: string;
  fixed?: Fixed;
  onChange(draft?: Draft): void;
}) {
  const { settings, parent, position, nameProblem, onChange } = props;
  const { dialect } = settings;
  const draft = parent.children[position];
  const isKey = props.fixed !== undefined && position < props.fixed.count;
  const named = parent.type.form === 'map';
  const label = named ? draft.name || `new ${dialect.noun}` : `element ${position + 1}`;
  const problem = settings.marksProblems ? valueProblem(draft) : undefined;
  const isRefused = named && settings.refusal?.includes(`"${draft.name}"`);
  const remark = nameProblem ?? problem ?? readingOf(draft);
  return (
    <li>
      <div class="field">
        {named ? (
          <TextInput
            label={`Name of ${label}`}
            placeholder="Name"
            value={draft.name}
            disabled={isKey}
            invalid={!!nameProblem}
            onChange={(name) => onChange({ ...draft, name })}
          />
        ) : (
          <span class="muted position">{position + 1}</span>
        )}
        <Select
          label={`Type of ${label}`}
          value={draft.type.wire}
          choices={typeChoices(dialect.types)}
          disabled={isKey || parent.type.member !== undefined}
          onChange={(wire) => onChange(retyped(draft, typeNamed(dialect, wire)))}
        />
        <ValueInput
          draft={draft}
          label={`Value of ${label}`}
          disabled={isKey && props.fixed?.values}
          invalid={!!problem || isRefused}
          partitionId={settings.partitionId}
          onChange={onChange}
        />
        <span class={dialect.hasIndexFlags ? 'flag' : ''}>
          {dialect.hasIndexFlags && (named || parent.flags === 'mixed') && (
            <IndexFlag draft={draft} onChange={onChange} />
          )}
        </span>
        {!isKey && <IconButton icon="close" label={`Remove ${label}`} onClick={() => onChange()} />}
        {remark && <p class={`remark ${nameProblem || problem ? 'error' : 'neutral'}`}>{remark}</p>}
      </div>
      {['list', 'map'].includes(draft.type.form) && (
        <MembersEditor settings={settings} draft={draft} onChange={onChange} />
      )}
    </li>
  );
}

/** A new element is like the last one. */
function newMember({ type, children }: Draft, dialect: Dialect): Draft {
  const last = type.form === 'list' ? children.at(-1) : undefined;
  return {
    ...blankDraft(type.member ?? last?.type ?? dialect.types[0]),
    unindexed: last?.unindexed,
  };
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
  const problems = settings.marksProblems ? nameProblems(draft) : [];
  const [shown, more] = useFirst(children, 100);
  const replace = (at: number, child?: Draft) =>
    onChange({ ...draft, children: children.toSpliced(at, 1, ...(child ? [child] : [])) });
  const add = () => replace(children.length, newMember(draft, settings.dialect));
  return (
    <ul class="members">
      {shown.map((child, at) => (
        <FieldEditor
          key={child.id}
          settings={settings}
          parent={draft}
          position={at}
          nameProblem={problems[at]}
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

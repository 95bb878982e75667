import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Conflict } from '../../api/http';
import { useAction } from '../../lib/action';
import { noteWrite, useLoad } from '../../lib/load';
import { go, type Params } from '../../lib/route';
import { confirmed, Dialog, useUnsaved } from '../../ui/dialog';
import { IconButton } from '../../ui/icon';
import { ActionButton, Form } from '../../ui/inputs';
import { Await, Failure } from '../../ui/layout';
import { type Draft, hasProblems, nameProblems, newDraft } from '../../values/draft';
import { type EditorSettings, type Fixed, MembersEditor } from '../../values/editor';
import { type AppChange, merged } from '../../values/merge';
import { previewText } from '../../values/preview';

/** An entity or item that is being edited. */
export interface Opened {
  values: Draft[];
  fixed?: Fixed;
  /** Stands above the values. */
  about?: ComponentChildren;
  /** For a new record, it returns the changes to the address that show it. */
  save(values: Draft[]): Promise<Params | undefined>;
  /** Absent if there is nothing to delete yet. */
  remove?(): Promise<unknown>;
}

function close(changes?: Params): void {
  go({ key: undefined, item: undefined, new: undefined, ...changes });
}

function AppChanges({ changes }: { changes: AppChange[] }) {
  const text = (draft?: Draft) => (draft ? previewText(draft) : 'nothing');
  return (
    <section class="notice warning" aria-label="The app's changes">
      <p>The values above now have the app's changes as well as yours, so you can try again.</p>
      {changes.map(({ name, before, after, contested }) => (
        <p key={name}>
          The app changed <b>{name}</b> from <code>{text(before)}</code> to{' '}
          <code>{text(after)}</code>.{contested && ' Saving replaces that by yours.'}
        </p>
      ))}
    </section>
  );
}

export function Sheet(props: {
  title: string;
  settings: EditorSettings;
  /** Reads the record as it is now. */
  open(): Promise<Opened>;
  /** Stands in for the opened record's own. */
  save?: Opened['save'];
  /** Of what the user types above the values. */
  head?: { changed: boolean; problem?: string };
  /** Stands at the top, whatever has been loaded. */
  children?(marksProblems: boolean): ComponentChildren;
}) {
  const { title, settings, head } = props;
  const loaded = useLoad(props.open, [], 'never');
  const [reopened, setReopened] = useState<{ record: Opened; changes?: AppChange[] }>();
  const [edited, setEdited] = useState<Draft[]>();
  const [refusals, setRefusals] = useState(0);
  const action = useAction();
  const { leave, dismiss } = useUnsaved(!!edited || !!head?.changed);
  const opened = reopened?.record ?? loaded.data;
  const values = edited ?? opened?.values ?? [];
  const map = newDraft({ wire: '', label: '', form: 'map' }, { children: values });
  useEffect(() => {
    document.querySelector<HTMLElement>('.sheet [aria-invalid="true"]')?.focus();
  }, [refusals]);

  const takeAppChanges = async () => {
    const record = await props.open();
    if (!record.remove) {
      setEdited(values);
      setReopened({ record });
      return;
    }
    const merge = merged(settings.dialect, opened?.values ?? [], values, record.values);
    setEdited(edited && merge.values);
    setReopened({ record, changes: merge.changes });
  };
  const write = async (work: () => Promise<Params | undefined>) => {
    try {
      const changes = await work();
      noteWrite();
      leave(() => close(changes));
    } catch (error) {
      if (error instanceof Conflict) await takeAppChanges();
      throw error;
    }
  };
  const save = async () => {
    // What is stored already is not held against an edit of something else.
    const typed = values.filter((value) => !opened?.remove || !opened.values.includes(value));
    if (typed.some(hasProblems) || nameProblems(map).some(Boolean) || head?.problem) {
      setRefusals(refusals + 1);
      throw new Error('Nothing was written. Correct the marked fields.');
    }
    await write(async () => (props.save ?? opened?.save)?.(values));
    return opened?.remove ? `Saved ${title}.` : 'Created. It is marked, at the top of the list.';
  };
  const remove = async () => {
    if (!(await confirmed(`Delete ${title}?`, 'This cannot be undone.', 'Delete'))) return;
    await write(async () => {
      await opened?.remove?.();
      return undefined;
    });
    return `Deleted ${title}.`;
  };
  const cancel = () => dismiss(close);
  return (
    <Dialog class="sheet" label={title} onDismiss={cancel}>
      <Form onSubmit={() => opened && action.run(save)}>
        <header class="row">
          <h2 class="grow">{title}</h2>
          <IconButton icon="close" label="Close" onClick={cancel} />
        </header>
        <div class="body stack">
          {props.children?.(refusals > 0)}
          <Await of={loaded}>
            {() => (
              <>
                {opened?.about}
                <MembersEditor
                  settings={{ ...settings, marksProblems: refusals > 0, refusal: action.error }}
                  draft={map}
                  fixed={opened?.fixed}
                  onChange={({ children }) => setEdited(children)}
                />
              </>
            )}
          </Await>
        </div>
        <Failure of={action} />
        {reopened?.changes && <AppChanges changes={reopened.changes} />}
        <footer class="row">
          {opened?.remove && (
            <ActionButton class="danger" action={action} work={remove}>
              Delete
            </ActionButton>
          )}
          <span class="grow" />
          <button type="button" onClick={cancel}>
            Cancel
          </button>
          <ActionButton class="primary" action={action} disabled={!opened}>
            {opened?.remove ? 'Save' : 'Create'}
          </ActionButton>
        </footer>
      </Form>
    </Dialog>
  );
}

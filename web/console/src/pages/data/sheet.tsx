import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { type Loaded, useAction } from '../../lib/load';
import { go } from '../../lib/route';
import { confirmed, Dialog } from '../../ui/dialog';
import { IconButton } from '../../ui/icon';
import { Form } from '../../ui/inputs';
import { Await, Outcome } from '../../ui/layout';
import { type Draft, newDraft } from '../../values/draft';
import { type EditorSettings, type Fixed, MembersEditor } from '../../values/editor';

/** An entity or item that is being edited. */
export interface Opened {
  values: Draft[];
  fixed?: Fixed;
  /** Stands above the values. */
  about?: ComponentChildren;
  save(values: Draft[]): Promise<unknown>;
  /** Absent if there is nothing to delete yet. */
  remove?(): Promise<unknown>;
}

function close(): void {
  go({ key: undefined, item: undefined, new: undefined });
}

export function Sheet(props: {
  title: string;
  settings: EditorSettings;
  record: Loaded<Opened | undefined>;
  /** Stands at the top, whatever has been loaded. */
  children?: ComponentChildren;
  onChanged(): void;
}) {
  const { title, settings, record } = props;
  const [edited, setEdited] = useState<Draft[]>();
  const action = useAction();
  const { data: opened } = record;
  const values = edited ?? opened?.values ?? [];
  const map = newDraft({ wire: '', label: '', form: 'map' }, { children: values });

  const finish = async (work?: Promise<unknown>) => {
    await work;
    props.onChanged();
    close();
  };
  const mayLeave = async () =>
    !edited || confirmed('Discard your changes?', 'They have not been saved.', 'Discard');
  const dismiss = async () => (await mayLeave()) && close();
  const guardLink = async (event: MouseEvent) => {
    const link = event.target instanceof Element && event.target.closest('a');
    if (!link || !edited) return;
    event.preventDefault();
    if (await mayLeave()) location.assign(link.href);
  };
  const remove = async () => {
    const yes = await confirmed(`Delete ${title}?`, 'This cannot be undone.', 'Delete');
    if (yes) await action.run(() => finish(opened?.remove?.()));
  };
  return (
    <Dialog class="sheet" label={title} onDismiss={dismiss}>
      <Form onSubmit={() => opened && action.run(() => finish(opened.save(values)))}>
        <header class="row">
          <h2 class="grow">{title}</h2>
          <IconButton icon="close" label="Close" onClick={dismiss} />
        </header>
        <div class="body stack" onClickCapture={guardLink}>
          {props.children}
          <Await of={record}>
            {() => (
              <>
                {opened?.about}
                <MembersEditor
                  settings={settings}
                  draft={map}
                  fixed={opened?.fixed}
                  onChange={({ children }) => setEdited(children)}
                />
              </>
            )}
          </Await>
        </div>
        <Outcome of={action} />
        <footer class="row">
          {opened?.remove && (
            <button type="button" class="danger" onClick={remove}>
              Delete
            </button>
          )}
          <span class="grow" />
          <button type="button" onClick={dismiss}>
            Cancel
          </button>
          <button type="submit" class="primary" disabled={!opened}>
            {opened?.remove ? 'Save' : 'Create'}
          </button>
        </footer>
      </Form>
    </Dialog>
  );
}

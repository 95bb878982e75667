import { type ComponentChildren, render } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { guardAddress } from '../lib/route';

/** Modal for as long as it is rendered. Escape calls `onDismiss`. */
export function Dialog(props: {
  class: string;
  label: string;
  onDismiss(): void;
  children: ComponentChildren;
}) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    const opener = document.activeElement;
    dialog?.showModal();
    return () => {
      dialog?.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  // Browsers let a page prevent only the first of two `cancel` events, but any `keydown`.
  const dismiss = (event: Event) => {
    event.preventDefault();
    props.onDismiss();
  };
  return (
    <dialog
      ref={element}
      class={props.class}
      aria-label={props.label}
      onKeyDown={(event) => event.key === 'Escape' && dismiss(event)}
      onCancel={dismiss}
    >
      {props.children}
    </dialog>
  );
}

/** Asks before something is destroyed. The focus starts on Cancel, and Back cancels too. */
export function confirmed(
  question: string,
  consequence: string,
  verb: string,
  details?: ComponentChildren,
): Promise<boolean> {
  const host = document.body.appendChild(document.createElement('div'));
  return new Promise((resolve) => {
    const answer = (yes: boolean) => {
      removeEventListener('hashchange', cancel);
      render(null, host);
      host.remove();
      resolve(yes);
    };
    const cancel = () => answer(false);
    addEventListener('hashchange', cancel);
    render(
      <Dialog class="question" label={question} onDismiss={cancel}>
        <h2>{question}</h2>
        <p>{consequence}</p>
        {details}
        <div class="row end">
          <button type="button" autofocus onClick={cancel}>
            Cancel
          </button>
          <button type="button" class="primary danger" onClick={() => answer(true)}>
            {verb}
          </button>
        </div>
      </Dialog>,
      host,
    );
  });
}

const mayDiscard = () => confirmed('Discard your changes?', 'They have not been saved.', 'Discard');

/**
 * While there are `unsaved` changes, a link, Back and a reload all ask first. `leave` goes away
 * without asking, and `dismiss` after asking.
 */
export function useUnsaved(unsaved: boolean) {
  useLayoutEffect(() => {
    guardAddress(unsaved ? mayDiscard : undefined);
    return () => guardAddress();
  }, [unsaved]);
  const leave = (away: () => void) => {
    guardAddress();
    away();
  };
  const dismiss = async (away: () => void) => {
    if (!unsaved || (await mayDiscard())) leave(away);
  };
  return { leave, dismiss };
}

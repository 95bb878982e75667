import { type ComponentChildren, render } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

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

/** Asks before something is destroyed. The focus starts on Cancel. */
export function confirmed(question: string, consequence: string, verb: string): Promise<boolean> {
  const host = document.body.appendChild(document.createElement('div'));
  return new Promise((resolve) => {
    const answer = (yes: boolean) => {
      render(null, host);
      host.remove();
      resolve(yes);
    };
    render(
      <Dialog class="question" label={question} onDismiss={() => answer(false)}>
        <h2>{question}</h2>
        <p>{consequence}</p>
        <div class="row end">
          <button type="button" onClick={() => answer(false)}>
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

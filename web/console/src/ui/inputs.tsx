import type { ComponentChildren, JSX } from 'preact';
import type { Action } from '../lib/action';

export type Choice = string | readonly [value: string, label: string];

interface Input {
  label: string;
  value: string;
  onChange(value: string): void;
  disabled?: boolean;
  invalid?: boolean;
  /** Shows the label, which otherwise only screen readers get. */
  captioned?: true;
}

function withCaption({ captioned, label }: Input, input: JSX.Element): JSX.Element {
  return captioned ? <Labelled label={label}>{input}</Labelled> : input;
}

export function Select(props: Input & { choices: readonly Choice[] }) {
  return withCaption(
    props,
    <select
      aria-label={props.label}
      value={props.value}
      disabled={props.disabled}
      onChange={(event) => props.onChange(event.currentTarget.value)}
    >
      {props.choices.map((choice) => {
        const [value, label] = typeof choice === 'string' ? [choice, choice] : choice;
        return (
          <option key={value} value={value}>
            {label}
          </option>
        );
      })}
    </select>,
  );
}

export function TextInput(props: Input & { placeholder?: string; list?: string; search?: true }) {
  return withCaption(
    props,
    <input
      aria-label={props.label}
      aria-invalid={props.invalid}
      aria-keyshortcuts={props.search && '/'}
      placeholder={props.placeholder ?? props.label}
      value={props.value}
      list={props.list}
      disabled={props.disabled}
      spellcheck={false}
      autocomplete="off"
      onInput={(event) => props.onChange(event.currentTarget.value)}
    />,
  );
}

export function Checkbox(props: {
  label: string;
  checked: boolean;
  /** It stands for several, which differ. */
  mixed?: boolean;
  onChange(on: boolean): void;
}) {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={props.checked}
        indeterminate={!!props.mixed}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

/** Shows the label that the input inside it only tells to screen readers. */
export function Labelled({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="labelled">
      <span aria-hidden="true">{label}</span>
      {children}
    </div>
  );
}

export function Form(props: { class?: string; onSubmit(): void; children: ComponentChildren }) {
  const submit = (event: Event) => {
    event.preventDefault();
    props.onSubmit();
  };
  return (
    <form class={props.class} onSubmit={submit}>
      {props.children}
    </form>
  );
}

/** It submits its form unless it has `work`. It keeps the focus while its action is busy. */
export function ActionButton(props: {
  action: Action;
  work?(): Promise<unknown>;
  class?: string;
  disabled?: boolean;
  children: ComponentChildren;
}) {
  const { action, work } = props;
  return (
    <button
      type={work ? 'button' : 'submit'}
      class={props.class}
      disabled={props.disabled}
      aria-disabled={action.busy || undefined}
      onClick={work && (() => action.run(work))}
    >
      {props.children}
    </button>
  );
}

/** Links, of which one is the present view. */
export function Tabs(props: { label: string; tabs: [text: string, href: string, on: boolean][] }) {
  return (
    <nav class="tabs" aria-label={props.label}>
      {props.tabs.map(([text, href, on]) => (
        <a key={href} href={href} aria-current={on ? 'true' : undefined}>
          {text}
        </a>
      ))}
    </nav>
  );
}

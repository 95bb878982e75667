import type { ComponentChildren } from 'preact';

/** A table that scrolls by itself. `head` has the cells of its header, and `children` its rows. */
export function DataTable(props: {
  head: ComponentChildren;
  children: ComponentChildren;
  /** Stands under the last row. */
  more?: ComponentChildren;
  class?: string;
  frame?: string;
}) {
  return (
    <div class={`scroll ${props.frame ?? ''}`}>
      <table class={props.class}>
        <thead>
          <tr>{props.head}</tr>
        </thead>
        <tbody>{props.children}</tbody>
      </table>
      {props.more}
    </div>
  );
}

export function headers(labels: string[], look?: 'figure') {
  return labels.map((label, at) => (
    <th key={at} class={look}>
      {label}
    </th>
  ));
}

export function SortHeader(props: {
  label: string;
  href: string;
  order?: 'ascending' | 'descending';
  class?: string;
}) {
  return (
    <th class={props.class} aria-sort={props.order}>
      <a href={props.href}>{props.label}</a>
    </th>
  );
}

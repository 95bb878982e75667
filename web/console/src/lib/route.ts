// All that a page shows is in its address, as #/PAGE?NAME=VALUE, so that it can be shared.

import { Signal } from './signal';

export type Params = Record<string, string | undefined>;

export interface Route {
  page: string;
  params: Params;
}

function currentRoute(): Route {
  const [, page = '', query = ''] = /^#\/([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { page, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** Leaves out the parameters that are empty. */
export function queryString(params: Params): string {
  const given = Object.entries(params).filter((entry): entry is [string, string] => !!entry[1]);
  return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
}

export function href(page: string, params: Params = {}): string {
  return `#/${page}${queryString(params)}`;
}

/** The present address with some parameters changed. */
export function hrefWith(changes: Params): string {
  const { page, params } = currentRoute();
  return href(page, { ...params, ...changes });
}

export function go(changes: Params): void {
  location.assign(hrefWith(changes));
}

/** The same without a step in the browser's history, for changes as small as a keystroke. */
export function amend(changes: Params): void {
  history.replaceState(null, '', hrefWith(changes));
  route.value = currentRoute();
}

/** What is shown. */
export const route = new Signal(currentRoute());

let mayLeave: (() => Promise<boolean>) | undefined;

/** Until it is called with nothing, the address changes only if `ask` agrees. */
export function guardAddress(ask?: () => Promise<boolean>): void {
  mayLeave = ask;
}

export function followAddress(): void {
  addEventListener('beforeunload', (event) => mayLeave && event.preventDefault());
  addEventListener('hashchange', async () => {
    if (!mayLeave) {
      route.value = currentRoute();
      return;
    }
    // A step through the history cannot be prevented, so it is undone, and perhaps taken again.
    history.pushState(null, '', href(route.value.page, route.value.params));
    if (!(await mayLeave())) return;
    mayLeave = undefined;
    history.back();
  });
}

// Searches, filters and sorts a list as the address says: `q`, a parameter for each facet, `sort`
// and `reverse`.

import type { Params } from './route';

export interface Facet<T> {
  /** Its parameter. */
  name: string;
  label: string;
  /** The choice that does not filter. */
  any: string;
  valuesOf(item: T): string[];
  /** The values that there can be, with their labels. By default, those that the items have. */
  choices?: readonly (readonly [value: string, label: string])[];
}

export interface Order<T> {
  name: string;
  label: string;
  /** Numbers come greatest first, and texts in the order of the alphabet. */
  keyOf(item: T): number | string;
}

export interface Listing<T> {
  textOf(item: T): string;
  facets: Facet<T>[];
  /** The first is the default, and the second breaks ties. */
  orders: Order<T>[];
}

export function orderIn<T>({ orders }: Listing<T>, params: Params): Order<T> {
  return orders.find(({ name }) => name === params.sort) ?? orders[0];
}

export function filtered<T>(items: T[], { textOf, facets }: Listing<T>, params: Params): T[] {
  const terms = (params.q ?? '').toLowerCase().split(/\s+/).filter(Boolean);
  const hasFacets = (item: T) =>
    facets.every(({ name, valuesOf }) => !params[name] || valuesOf(item).includes(params[name]));
  const hasTerms = (item: T) => terms.every((term) => textOf(item).toLowerCase().includes(term));
  return items.filter((item) => hasFacets(item) && hasTerms(item));
}

export function selected<T>(items: T[], listing: Listing<T>, params: Params): T[] {
  const compare = ({ keyOf }: Order<T>, a: T, b: T) => {
    const [first, second] = [keyOf(a), keyOf(b)];
    return typeof first === 'string' ? first.localeCompare(`${second}`) : Number(second) - first;
  };
  const order = orderIn(listing, params);
  const sign = params.reverse ? -1 : 1;
  return filtered(items, listing, params).sort(
    (a, b) => sign * compare(order, a, b) || compare(listing.orders[1], a, b),
  );
}

/** The changes to the address that show the whole list. */
export function unfiltered<T>({ facets }: Listing<T>): Params {
  return Object.fromEntries(['q', ...facets.map(({ name }) => name)].map((name) => [name, '']));
}

export function isFiltered<T>(listing: Listing<T>, params: Params): boolean {
  return Object.keys(unfiltered(listing)).some((name) => params[name]);
}

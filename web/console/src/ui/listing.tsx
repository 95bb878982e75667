// The controls of a list that lib/listing.ts searches, filters and sorts.

import { distinct, number } from '../lib/format';
import { filtered, isFiltered, type Listing, orderIn, unfiltered } from '../lib/listing';
import { amend, go, hrefWith, type Params } from '../lib/route';
import { type Choice, Select, TextInput } from './inputs';
import { Empty, type Tone } from './layout';
import { SortHeader } from './table';

export interface ListView<T> {
  listing: Listing<T>;
  /** All of them. */
  items: T[];
  params: Params;
}

export type Tile = [label: string, filter: Params, tone?: Tone];

/** Each counts the items that its filter lets through, and shows only those when it is clicked. */
export function Tiles<T>({ listing, items, params, tiles }: ListView<T> & { tiles: Tile[] }) {
  return (
    <nav class="tiles" aria-label="Summary">
      {tiles.map(([label, filter, tone = '']) => {
        const changes = { ...unfiltered(listing), ...filter };
        const isShown = Object.entries(changes).every(([name, to]) => (params[name] ?? '') === to);
        const { length } = filtered(items, listing, filter);
        return (
          <a
            key={label}
            class={`card ${length > 0 ? tone : ''}`}
            href={hrefWith(changes)}
            aria-current={isShown ? 'true' : undefined}
          >
            <span>{label}</span> <b>{number(length)}</b>
          </a>
        );
      })}
    </nav>
  );
}

export function ListTools<T>({ listing, items, params, search }: ListView<T> & { search: string }) {
  const facets = listing.facets.map(({ name, label, any, valuesOf, choices }) => {
    const value = params[name] ?? '';
    const offered: readonly Choice[] =
      choices ?? distinct([...items.flatMap(valuesOf), value].filter(Boolean)).sort();
    if (offered.length < 2 && !value) return null;
    return (
      <Select
        key={name}
        label={label}
        value={value}
        choices={[['', any], ...offered]}
        onChange={(chosen) => go({ [name]: chosen })}
      />
    );
  });
  return (
    <div class="row list-tools">
      <TextInput search label={search} value={params.q ?? ''} onChange={(q) => amend({ q })} />
      {facets}
      <Select
        label="Sort"
        value={orderIn(listing, params).name}
        choices={listing.orders.map(({ name, label }) => [name, `Sort: ${label}`] as const)}
        onChange={(sort) => go({ sort, reverse: undefined })}
      />
      {isFiltered(listing, params) && <a href={hrefWith(unfiltered(listing))}>Clear</a>}
    </div>
  );
}

/** The header of the column that the order `name` sorts by. A second click reverses it. */
export function OrderHeader<T>(props: ListView<T> & { name: string; class?: string }) {
  const { listing, items, params, name } = props;
  const order = orderIn(listing, { sort: name });
  const isChosen = order === orderIn(listing, params);
  const ascends = (typeof order.keyOf(items[0]) === 'string') !== !!params.reverse;
  return (
    <SortHeader
      class={props.class}
      label={order.label}
      href={hrefWith({ sort: name, reverse: isChosen && !params.reverse ? 'true' : undefined })}
      order={isChosen ? (ascends ? 'ascending' : 'descending') : undefined}
    />
  );
}

export function NoMatch<T>({ listing, what }: { listing: Listing<T>; what: string }) {
  return (
    <Empty title={`No ${what} matches`}>
      <a href={hrefWith(unfiltered(listing))}>Show all</a>
    </Empty>
  );
}

import { useState } from 'preact/hooks';
import type { Catalogue, KindEntry } from '../../api/control';
import { distinct, number } from '../../lib/format';
import { href, type Params } from '../../lib/route';
import { Select, TextInput } from '../../ui/inputs';
import { useFirst } from '../../ui/layout';
import { partitionFrom } from '../../values/keys';

const LEVELS = [
  ['project', 'Project'],
  ['database', 'Database'],
  ['namespace', 'Namespace'],
] as const;

interface Link {
  name: string;
  count: number;
  href: string;
}

function Links({ label, links, current }: { label: string; links: Link[]; current?: string }) {
  const [shown, more] = useFirst(links, 50);
  return (
    <ul aria-label={label}>
      {shown.map((link) => (
        <li key={link.name}>
          <a
            href={link.href}
            title={link.name}
            aria-current={link.name === current ? 'true' : undefined}
          >
            <span>{link.name}</span>
            <small>{number(link.count)}</small>
          </a>
        </li>
      ))}
      {more && <li>{more}</li>}
    </ul>
  );
}

export function Sidebar(props: { catalogue: Catalogue; place: Params; view?: string }) {
  const { catalogue, place, view } = props;
  const [search, setSearch] = useState('');
  const partition = partitionFrom(place);
  const within = (depth: number) =>
    catalogue.kinds.filter((entry) =>
      LEVELS.slice(0, depth).every(([level]) => entry[level] === partition[level]),
    );
  const kindHref = ({ count: _, ...entry }: KindEntry) => href('data', { ...entry, view });
  const wanted = (links: Link[]) =>
    links.filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()));

  const choosers = LEVELS.map(([level, label], depth) => {
    const entries = within(depth);
    const names = distinct([...entries.map((entry) => entry[level]), partition[level]]);
    const choose = (name: string) => {
      const first = entries.find((entry) => entry[level] === name);
      if (first) location.assign(kindHref(first));
    };
    return (
      names.some(Boolean) && (
        <Select
          key={level}
          captioned
          label={label}
          value={partition[level]}
          choices={names.sort().map((name) => [name, name || '(default)'] as const)}
          onChange={choose}
        />
      )
    );
  });
  const kinds = within(LEVELS.length).map((entry) => ({
    name: entry.kind,
    count: entry.count,
    href: kindHref(entry),
  }));
  const tables = catalogue.tables.map(({ table, count }) => ({
    name: table,
    count,
    href: href('data', { ...partition, table, view }),
  }));
  return (
    <nav class="sidebar" aria-label="Kinds and tables">
      <TextInput search label="Find a kind or table" value={search} onChange={setSearch} />
      {catalogue.kinds.length > 0 && (
        <>
          <h2>Datastore</h2>
          {choosers}
          <Links label="Kinds" links={wanted(kinds)} current={place.kind} />
        </>
      )}
      {tables.length > 0 && (
        <>
          <h2>DynamoDB</h2>
          <Links label="Tables" links={wanted(tables)} current={place.table} />
        </>
      )}
    </nav>
  );
}

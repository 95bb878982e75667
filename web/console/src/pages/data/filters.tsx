import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { go, type Params } from '../../lib/route';
import { IconButton } from '../../ui/icon';
import { Form, Select, TextInput } from '../../ui/inputs';
import {
  type Dialect,
  type Draft,
  newDraft,
  plainText,
  typeNamed,
  valueProblem,
} from '../../values/draft';
import { demand } from '../../values/formats';
import { KEY_FORMAT, parsePath } from '../../values/keys';
import { previewText } from '../../values/preview';
import { readingOf, typeChoices, ValueInput } from '../../values/value-input';
import { FIRST_PAGE } from './browser';

/** As the address holds it. */
type StoredFilter = [name: string, op: string, type: string, text: string];

export interface Filter {
  op: string;
  /** It has the name of what is compared with it. A key is held as text. */
  value: Draft;
}

export function filtersFrom(params: Params, dialect: Dialect): Filter[] {
  const stored: StoredFilter[] = JSON.parse(params.where ?? '[]');
  return stored.map(([name, op, type, text]) => ({
    op,
    value: newDraft(typeNamed(dialect, type), { name, text }),
  }));
}

function show(filters: Filter[]): void {
  const stored = filters.map(({ op, value }) => [
    value.name,
    op,
    value.type.wire,
    plainText(value),
  ]);
  go({ ...FIRST_PAGE, where: stored.length > 0 ? JSON.stringify(stored) : undefined });
}

/** The path in a filter on a key. For the entity's own key, its ID or name will do. */
export function pathIn({ name, text }: Draft, kind?: string) {
  return parsePath(text, name === '__key__' ? kind : undefined);
}

export function FilterChip(props: { text: string; what?: string; onRemove(): void }) {
  const { text, what = 'filter' } = props;
  return (
    <span class="chip accent">
      <code>{text}</code>
      <IconButton icon="close" label={`Remove the ${what} ${text}`} onClick={props.onRemove} />
    </span>
  );
}

export function FilterBar(props: {
  dialect: Dialect;
  operators: string[];
  filters: Filter[];
  /** Values in view, which lend their names and types. */
  samples: Draft[];
  kind?: string;
  /** More chips. */
  children?: ComponentChildren;
}) {
  const { dialect, operators, filters, samples } = props;
  const types = dialect.types.filter(({ form }) => !['list', 'map'].includes(form));
  const [op, setOp] = useState('=');
  const [value, setValue] = useState(() => newDraft(types[0]));
  const [refused, setRefused] = useState(false);
  const seen = new Map(samples.map((sample) => [sample.name, (sample.children[0] ?? sample).type]));
  const change = (name: string, type = value.type) => {
    const keepsText = (type.form === 'boolean') === (value.type.form === 'boolean');
    setValue(newDraft(type, keepsText ? { name, text: value.text } : { name }));
  };
  const isKey = value.type.form === 'key';
  const keyProblem = pathIn(value, props.kind) ? undefined : demand(KEY_FORMAT);
  const problem = isKey ? keyProblem : valueProblem(value);
  const nameProblem = value.name ? undefined : `Name the ${dialect.noun} to filter by.`;
  const add = () => {
    setRefused(!!(nameProblem ?? problem));
    if (nameProblem ?? problem) return;
    show([...filters, { op, value }]);
    setValue(newDraft(types[0]));
  };
  // Enter submits here, so a string and a key get a field of one line.
  const isLine = isKey || value.type.form === 'string';
  const complaint = refused ? (nameProblem ?? problem) : undefined;
  const remark = complaint ?? readingOf(value);
  return (
    <div class="filters">
      <Form class="row" onSubmit={add}>
        <TextInput
          label={`Filter by ${dialect.noun}`}
          list="names"
          value={value.name}
          invalid={refused && !!nameProblem}
          onChange={(name) =>
            change(
              name,
              types.find((type) => type === seen.get(name)),
            )
          }
        />
        <datalist id="names">
          {[...seen.keys()].map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <Select label="Operator" value={op} choices={operators} onChange={setOp} />
        <Select
          label="Type"
          value={value.type.wire}
          choices={typeChoices(types)}
          onChange={(wire) => change(value.name, typeNamed(dialect, wire))}
        />
        <ValueInput
          label="Value"
          draft={isLine ? { ...value, type: { ...value.type, form: 'text' } } : value}
          invalid={refused && !!problem}
          onChange={({ text }) => setValue({ ...value, text })}
        />
        <button type="submit">Filter</button>
      </Form>
      {remark && <p class={`remark ${complaint ? 'error' : 'neutral'}`}>{remark}</p>}
      <div class="chips">
        {props.children}
        {filters.map((filter, at) => (
          <FilterChip
            key={at}
            text={`${filter.value.name} ${filter.op} ${previewText(filter.value)}`}
            onRemove={() => show(filters.toSpliced(at, 1))}
          />
        ))}
      </div>
    </div>
  );
}

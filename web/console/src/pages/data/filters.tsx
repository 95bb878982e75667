import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { go, type Params } from '../../lib/route';
import { IconButton } from '../../ui/icon';
import { Form, Select, TextInput } from '../../ui/inputs';
import { type Dialect, type Draft, newDraft, typeNamed } from '../../values/draft';
import { retyped, typeChoices, ValueInput } from '../../values/editor';
import { previewText } from '../../values/preview';

/** As the address holds it. */
type StoredFilter = [name: string, op: string, type: string, text: string];

export interface Filter {
  op: string;
  /** It has the name of what is compared with it. */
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
  const stored = filters.map(({ op, value }) => [value.name, op, value.type.wire, value.text]);
  go({ where: stored.length > 0 ? JSON.stringify(stored) : undefined, after: undefined });
}

export function FilterChip(props: { text: string; onRemove(): void }) {
  return (
    <span class="chip accent">
      <code>{props.text}</code>
      <IconButton icon="close" label={`Remove the filter ${props.text}`} onClick={props.onRemove} />
    </span>
  );
}

export function FilterBar(props: {
  dialect: Dialect;
  operators: string[];
  filters: Filter[];
  /** Values in view, which lend their names and types. */
  samples: Draft[];
  children?: ComponentChildren;
}) {
  const { dialect, operators, filters, samples } = props;
  const types = dialect.types.filter(({ form }) => !['key', 'list', 'map'].includes(form));
  const [op, setOp] = useState('=');
  const [value, setValue] = useState(() => newDraft(types[0]));
  const seen = new Map(samples.map((sample) => [sample.name, (sample.children[0] ?? sample).type]));
  const rename = (name: string) => {
    const type = types.find((one) => one === seen.get(name));
    setValue({ ...(type ? retyped(value, type, { dialect }) : value), name });
  };
  const add = () => {
    if (!value.name) return;
    show([...filters, { op, value }]);
    setValue(newDraft(types[0]));
  };
  // Enter submits here, so a string gets a field of one line.
  const line = value.type.form === 'string' ? { ...value.type, form: 'text' as const } : value.type;
  return (
    <div class="filters">
      <Form class="row" onSubmit={add}>
        <TextInput
          label={`Filter by ${dialect.noun}`}
          list="names"
          value={value.name}
          onChange={rename}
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
          onChange={(wire) => setValue(retyped(value, typeNamed(dialect, wire), { dialect }))}
        />
        <ValueInput
          label="Value"
          draft={{ ...value, type: line }}
          onChange={({ text }) => setValue({ ...value, text })}
        />
        <button type="submit">Filter</button>
      </Form>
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

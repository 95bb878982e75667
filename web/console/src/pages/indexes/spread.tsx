import { getSpread } from '../../api/control';
import { counted, greatest, number, sum } from '../../lib/format';
import { useLoad } from '../../lib/load';
import { go } from '../../lib/route';
import { IconButton } from '../../ui/icon';
import { Labelled, Select } from '../../ui/inputs';
import { Await, Card, Empty, Meter } from '../../ui/layout';

const BARS = 10;

interface Bar {
  key: string[];
  amount: number;
}

function Plot({ title, total, bars }: { title: string; total: number; bars: Bar[] }) {
  const shown = bars.slice(0, BARS);
  const rest = total - sum(shown, (bar) => bar.amount);
  const most = greatest(shown, (bar) => bar.amount);
  const row = (label: string, amount: number, isKey: boolean) => (
    <li key={`${isKey}${label}`}>
      {isKey ? <code title={label}>{label}</code> : <span class="muted">{label}</span>}
      {isKey ? <Meter share={amount / most} /> : <span />}
      <span>{number(amount)}</span>
      <span class="muted">{number((100 * amount) / total)}%</span>
    </li>
  );
  return (
    <figure class="plot" aria-label={title}>
      <figcaption>{title}</figcaption>
      {total === 0 && <Empty title="None yet" />}
      <ol>
        {shown.map(({ key, amount }) => row(key.join(', '), amount, true))}
        {rest > 0 && row('All other keys', rest, false)}
      </ol>
    </figure>
  );
}

// It reads the whole table, so it is not live.
export function KeySpread(props: { table: string; indexes: string[]; index?: string }) {
  const { table, indexes, index = '' } = props;
  const loaded = useLoad(() => getSpread(table, index), [table, index]);
  const tools = (
    <>
      <Labelled label="Keys of">
        <Select
          label="Keys of"
          value={index}
          choices={[['', 'The table'], ...indexes]}
          onChange={(chosen) => go({ table, index: chosen })}
        />
      </Labelled>
      <IconButton icon="refresh" label="Count again" onClick={loaded.reload} />
    </>
  );
  const { items = 0, keys = 0 } = loaded.data ?? {};
  return (
    <Card
      title="Spread over partition keys"
      about={`${counted(items, 'item')} under ${counted(keys, 'key')}. One key takes at most 1,000 write units a second.`}
      tools={tools}
    >
      <Await of={loaded}>
        {({ largest, writes, busiest }) => (
          <div class="plots">
            <Plot
              title="Items"
              total={items}
              bars={largest.map(({ key, items: amount }) => ({ key, amount }))}
            />
            <Plot
              title="Writes in this run"
              total={writes}
              bars={busiest.map(({ key, writes: amount }) => ({ key, amount }))}
            />
          </div>
        )}
      </Await>
    </Card>
  );
}

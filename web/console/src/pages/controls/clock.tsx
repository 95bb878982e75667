import { useState } from 'preact/hooks';
import { control } from '../../api/control';
import { useAction } from '../../lib/action';
import { duration, utcTime } from '../../lib/format';
import { noteWrite, useLoad } from '../../lib/load';
import { confirmed } from '../../ui/dialog';
import { ActionButton, Form, Select, TextInput } from '../../ui/inputs';
import { Await, Badge, Card, Failure } from '../../ui/layout';

const UNITS = [
  ['1', 'seconds'],
  ['60', 'minutes'],
  ['3600', 'hours'],
  ['86400', 'days'],
] as const;

export function Clock() {
  const loaded = useLoad(
    () => control<{ now: string; advanced_seconds: number }>('GET', 'clock'),
    [],
    'live',
  );
  const [amount, setAmount] = useState('1');
  const [unit, setUnit] = useState('3600');
  const action = useAction();
  const advance = async () => {
    const seconds = Number(amount) * Number(unit);
    if (!(seconds > 0)) throw new Error('Give a number above 0: the clock only goes forwards.');
    const loss = 'Items whose time to live passes will be deleted.';
    if (!(await confirmed(`Advance the clock by ${duration(seconds)}?`, loss, 'Advance'))) return;
    await control('POST', 'clock', { advance_seconds: seconds });
    noteWrite();
  };
  return (
    <Card title="Clock" about="It drives time to live, transaction expiry and stream retention.">
      <div class="body stack">
        <Await of={loaded}>
          {({ now, advanced_seconds: ahead }) => (
            <p class="row">
              <time class="clock">{utcTime(now)}</time>
              {ahead > 0 && <Badge tone="note">{duration(ahead)} ahead</Badge>}
            </p>
          )}
        </Await>
        <Form class="line" onSubmit={() => action.run(advance)}>
          <TextInput label="Amount" value={amount} invalid={!!action.error} onChange={setAmount} />
          <Select label="Unit" value={unit} choices={UNITS} onChange={setUnit} />
          <ActionButton action={action}>Advance</ActionButton>
        </Form>
        <Failure of={action} />
      </div>
    </Card>
  );
}

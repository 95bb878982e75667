import { useState } from 'preact/hooks';
import type { Catalogue } from '../../api/control';
import { call } from '../../api/http';
import { useAction } from '../../lib/action';
import { noteWrite } from '../../lib/load';
import { confirmed } from '../../ui/dialog';
import { ActionButton } from '../../ui/inputs';
import { Card, Failure } from '../../ui/layout';
import { lossOf, OwnerSelect, targetOf } from './owner';

export function Reset({ catalogue }: { catalogue?: Catalogue }) {
  const [owner, setOwner] = useState('');
  const action = useAction();
  const reset = async () => {
    const loss = `${lossOf({ catalogue, owner })} will be lost, also what earlier runs left in a data directory.`;
    if (!(await confirmed(owner ? `Reset ${owner}?` : 'Reset all data?', loss, 'Reset'))) return;
    await call('POST', '/reset', targetOf({ catalogue, owner }));
    noteWrite();
    return `Only the data of --tables and --seed is left${owner && ` for ${owner}`}.`;
  };
  const tools = (
    <>
      <OwnerSelect label="Reset for" catalogue={catalogue} owner={owner} onChange={setOwner} />
      <ActionButton class="danger" action={action} work={reset}>
        Reset
      </ActionButton>
    </>
  );
  return (
    <Card
      title="Reset"
      about="Return both APIs to --tables and --seed, or else to nothing. The log stays."
      tools={tools}
    >
      <Failure of={action} />
    </Card>
  );
}

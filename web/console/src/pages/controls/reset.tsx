import { call } from '../../api/http';
import { useAction } from '../../lib/load';
import { confirmed } from '../../ui/dialog';
import { Card, Outcome } from '../../ui/layout';

export function Reset() {
  const action = useAction();
  const reset = async () => {
    const loss = 'All data will be lost, also what earlier runs left in a data directory.';
    if (!(await confirmed('Reset all data?', loss, 'Reset'))) return;
    await call('POST', '/reset');
    return 'Only the data of --tables and --seed is left.';
  };
  const button = (
    <button type="button" class="danger" onClick={() => action.run(reset)}>
      Reset
    </button>
  );
  return (
    <Card
      title="Reset"
      about="Return both APIs to --tables and --seed, or else to nothing. The log stays."
      tools={button}
    >
      <Outcome of={action} />
    </Card>
  );
}

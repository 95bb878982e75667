import { call } from '../../api/http';
import { useAction } from '../../lib/load';
import { confirmed } from '../../ui/dialog';
import { Card, Outcome } from '../../ui/layout';

export function Reset() {
  const action = useAction();
  const reset = async () => {
    const loss = 'All that was written since Dowser started will be lost.';
    if (!(await confirmed('Reset all data?', loss, 'Reset'))) return;
    await call('POST', '/reset');
    return 'The data is as it was at the start.';
  };
  const button = (
    <button type="button" class="danger" onClick={() => action.run(reset)}>
      Reset
    </button>
  );
  return (
    <Card
      title="Reset"
      about="Return both APIs to their data at the start. The log stays."
      tools={button}
    >
      <Outcome of={action} />
    </Card>
  );
}

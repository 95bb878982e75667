import { getCatalogue } from '../../api/control';
import { useLoad } from '../../lib/load';
import { Page } from '../../ui/layout';
import { Checkpoints } from './checkpoints';
import { Clock } from './clock';
import { Faults } from './faults';
import { Reset } from './reset';
import { Transfer } from './transfer';

export function ControlsPage() {
  const { data: catalogue } = useLoad(getCatalogue, [], 'live');
  return (
    <Page title="Controls" about="Your tests can do all of this too, through the control API.">
      <div class="controls">
        <div class="stack">
          <Checkpoints catalogue={catalogue} />
          <Transfer catalogue={catalogue} />
          <Reset catalogue={catalogue} />
        </div>
        <div class="stack">
          <Faults catalogue={catalogue} />
          <Clock />
        </div>
      </div>
    </Page>
  );
}

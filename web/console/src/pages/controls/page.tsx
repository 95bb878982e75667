import { Page } from '../../ui/layout';
import { Checkpoints } from './checkpoints';
import { Clock } from './clock';
import { Faults } from './faults';
import { Reset } from './reset';
import { Transfer } from './transfer';

export function ControlsPage() {
  return (
    <Page title="Controls" about="Your tests can do all of this too, through the control API.">
      <div class="controls">
        <div class="stack">
          <Checkpoints />
          <Transfer />
          <Reset />
        </div>
        <div class="stack">
          <Faults />
          <Clock />
        </div>
      </div>
    </Page>
  );
}

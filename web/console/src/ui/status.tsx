// What the frame says of the page as a whole.

import { useEffect } from 'preact/hooks';
import { lastOutcome } from '../lib/action';
import { laggards } from '../lib/load';
import { useSignal } from '../lib/signal';
import { IconButton } from './icon';

const NOTICE_MILLISECONDS = 20_000;

export function Liveness() {
  const states = [...useSignal(laggards).values()];
  if (states.includes('failed')) return <span class="live error">Not up to date</span>;
  if (states.includes('late')) return <span class="live warning">Waiting for Dowser</span>;
  return <span class="live good">Live</span>;
}

export function dismissOutcome(): void {
  lastOutcome.value = {};
}

/** Says what the last action did, wherever the page is scrolled to. */
export function Notice() {
  const outcome = useSignal(lastOutcome);
  useEffect(() => {
    if (!outcome.done) return;
    const timer = setTimeout(dismissOutcome, NOTICE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [outcome]);
  return (
    <div role="status">
      {outcome.done && (
        <div class="toast good">
          <p>{outcome.done}</p>
          <IconButton icon="close" label="Dismiss" onClick={dismissOutcome} />
        </div>
      )}
    </div>
  );
}

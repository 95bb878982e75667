import { useState } from 'preact/hooks';
import { control, type Finding } from '../../api/control';
import { useAction } from '../../lib/action';
import { noteWrite } from '../../lib/load';
import { Dialog } from '../../ui/dialog';
import { ActionButton, Form, Select, TextInput } from '../../ui/inputs';
import { Failure } from '../../ui/layout';

export function SilenceDialog({ finding, onClose }: { finding: Finding; onClose(): void }) {
  const { id, rule, subject } = finding;
  const [scope, setScope] = useState('finding');
  const [reason, setReason] = useState('');
  const action = useAction();
  const silence = async () => {
    const { file } = await control<{ file: string }>('POST', 'silences', {
      rule,
      subject: scope === 'rule' ? undefined : subject,
      id: scope === 'finding' ? id : undefined,
      reason: reason.trim() || undefined,
    });
    noteWrite();
    onClose();
    return `Silenced in ${file}. To undo it, remove the entry there.`;
  };
  return (
    <Dialog class="question" label="Silence" onDismiss={onClose}>
      <Form class="stack" onSubmit={() => action.run(silence)}>
        <h2>Silence {rule}?</h2>
        <p class="muted">
          This adds an entry to <code>dowser.yaml</code>, which <code>dowser check</code> obeys too.
        </p>
        <Select
          captioned
          label="Leave out"
          value={scope}
          choices={[
            ['finding', 'Only this finding'],
            ['subject', `The rule, for ${subject}`],
            ['rule', 'The rule, everywhere'],
          ]}
          onChange={setScope}
        />
        <TextInput
          captioned
          label="Reason"
          placeholder="Optional"
          value={reason}
          onChange={setReason}
        />
        <Failure of={action} />
        <div class="row end">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <ActionButton class="primary" action={action}>
            Silence
          </ActionButton>
        </div>
      </Form>
    </Dialog>
  );
}

import { accessKey, chooseAccessKey } from '../api/account';
import { Select } from './inputs';

/** Shown only if some access key has tables of its own. */
export function AccountChooser({ keys = [], address }: { keys?: string[]; address: string }) {
  if (keys.length === 0) return null;
  return (
    <Select
      label="Access key"
      value={accessKey()}
      choices={[['', 'Shared tables'], ...keys.map((key) => [key, `Tables of ${key}`] as const)]}
      onChange={(key) => chooseAccessKey(key, address)}
    />
  );
}

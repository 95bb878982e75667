import { accessKey, chooseAccessKey } from '../api/account';
import type { Catalogue } from '../api/control';
import { type Choice, Select } from './inputs';

/** Everyone who has data of their own. */
export function ownerChoices(catalogue?: Catalogue): Choice[] {
  return [
    ...(catalogue?.access_keys ?? []).map((key) => [key, `Access key ${key}`] as const),
    ...(catalogue?.workers ?? []).map((name) => [name, `Worker ${name}`] as const),
  ];
}

/** Shown only if some access key or worker has tables of its own. */
export function AccountChooser({ catalogue, address }: { catalogue?: Catalogue; address: string }) {
  const owners = ownerChoices(catalogue);
  if (owners.length === 0) return null;
  return (
    <Select
      label="Access key"
      value={accessKey()}
      choices={[['', 'Shared tables'], ...owners]}
      onChange={(key) => chooseAccessKey(key, address)}
    />
  );
}

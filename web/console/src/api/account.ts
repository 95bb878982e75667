// Whose DynamoDB tables the console shows: those of an access key or worker, or with '' the shared ones.

const STORAGE_KEY = 'access-key';

let current = '';

export const accessKey = (): string => current;

/** Settles on the user's choice, or else on the first key that has tables of its own. */
export function followAccessKeys(keys: string[], workers: string[]): void {
  const chosen = sessionStorage.getItem(STORAGE_KEY);
  current = ['', ...keys, ...workers].find((key) => key === chosen) ?? keys[0] ?? '';
}

/** Starts afresh at `address`, since all that has been loaded is of the other key. */
export function chooseAccessKey(key: string, address: string): void {
  sessionStorage.setItem(STORAGE_KEY, key);
  history.replaceState(null, '', address);
  location.reload();
}

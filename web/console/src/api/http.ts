interface Failure {
  error?: { message?: string };
  message?: string;
  Message?: string;
}

/** One JSON call to the emulator, kept out of its shape log. Throws the error's message. */
export async function call<T>(
  method: string,
  path: string,
  body?: unknown,
  headers: Record<string, string> = {},
): Promise<T> {
  const response = await fetch(path, {
    method,
    headers: { 'Content-Type': 'application/json', 'X-Dowser-Unobserved': '1', ...headers },
    body: body === undefined ? undefined : JSON.stringify(body),
  }).catch(() => {
    throw new Error(`Dowser does not answer at ${location.host}. Is it still running?`);
  });
  const text = await response.text();
  const isJson = text !== '' && response.headers.get('Content-Type')?.includes('json');
  const answer: unknown = isJson ? JSON.parse(text) : { message: text.trim() };
  if (response.ok) return answer as T;
  const { error, message, Message } = answer as Failure;
  throw new Error(error?.message ?? message ?? Message ?? response.statusText);
}

/** A write was refused, since the app has changed the record after it was read. */
export class Conflict extends Error {
  constructor(what: 'entity' | 'item') {
    super(`This ${what} has changed since it was opened. Nothing was written.`);
  }
}

import { once } from 'node:events';
import { type Agent, type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';

/** One call of the control API. Not fetch, which jsdom lacks and tests often mock. */
export async function send(
  url: string,
  method: string,
  path: string,
  message?: object,
  agent: Agent | false = false,
): Promise<string> {
  const body = message ? JSON.stringify(message) : '';
  const headers = { 'Content-Length': Buffer.byteLength(body) };
  const sent = request(url + path, { method, headers, agent }).end(body);
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  const answer = await text(response);
  if (response.statusCode !== 200) throw new Error(`Dowser refused ${method} ${path}: ${answer}`);
  return answer;
}

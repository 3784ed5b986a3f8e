import type { ServerClock } from "./clock.js";
import { authorization, type Credentials } from "./credentials.js";
import { ParleyError } from "./errors.js";

// Well past the server's own deadline, so only a lost connection reaches it.
const timeoutMs = 30_000;

interface Answer {
  data?: unknown;
  errors?: unknown[];
}

export interface Endpoint {
  url: string;
  credentials: Credentials;
  clock: ServerClock;
  fetch: typeof fetch;
}

/** Runs a query or a mutation. If the token is refused, it asks for another and tries once more. */
export async function request(endpoint: Endpoint, body: string): Promise<unknown> {
  try {
    const token = await endpoint.credentials.current();
    let response = await post(endpoint, token, body);
    if (response.status === 401) {
      endpoint.credentials.refuse(token);
      response = await post(endpoint, await endpoint.credentials.current(), body);
    }
    endpoint.clock.observe(response.headers.get("Date"));
    const { data, errors } = (await response.json()) as Answer;
    if (errors || !data) throw new ParleyError(errors ?? { message: `The server answered ${response.status}.` });
    return data;
  } catch (error) {
    throw ParleyError.from(error);
  }
}

function post({ url, fetch }: Endpoint, token: string | undefined, body: string): Promise<Response> {
  const headers = { "Content-Type": "application/json", ...authorization(token) };
  return fetch(url, { method: "POST", headers, body, signal: AbortSignal.timeout(timeoutMs) });
}

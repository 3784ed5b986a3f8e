// Who the reader is. All the widgets on a page share one session, and one socket.
import { createParleyClient, ParleyError, Value, type ParleyClient, type User } from "parley-client";
import type { SignInMethod } from "../signin/methods";
import { renewed, subjectOf } from "../signin/tokens";
import { config } from "./config";

const retryMs = 5000;
const maxKeptAlive = 300;

export interface Session {
  server: string;
  client: ParleyClient;
  /** Null for a guest, and undefined until the server has said. */
  viewer?: { user: User; email: string | null; emailsReminders: boolean } | null;
  signInMethods: SignInMethod[];
  sendsEmail: boolean;
}

const query = `query Session {
  viewer { user { id name avatarUrl isVisitor } email emailsReminders }
  signInMethods { kind name url }
  sendsEmail
}`;

/** It has a state once `startSession` has finished. */
export const session = new Value<Session>(undefined as never);

let server = "";
let token: string | undefined;
let started: Promise<void> | undefined;

const tokenKey = () => `parley.token.${server}`;

/** A browser that blocks storage throws on the very mention of it. */
function withStorage<Result>(act: (storage: Storage) => Result): Result | undefined {
  try {
    return act(localStorage);
  } catch {
    return undefined;
  }
}

async function findToken(refused = false): Promise<string | undefined> {
  const { token: ask } = config();
  return (ask ? await ask({ refused }) : withStorage((storage) => storage.getItem(tokenKey()))) ?? undefined;
}

function keep(next: string | undefined): void {
  if (!config().token)
    withStorage((storage) => (next ? storage.setItem(tokenKey(), next) : storage.removeItem(tokenKey())));
}

export function startSession(address: string): Promise<void> {
  return (started ??= (async () => {
    server = address;
    const follow = async () => void switchTo(await findToken().catch(() => undefined));
    addEventListener("parley:token", () => void follow());
    addEventListener("storage", ({ key }) => key === tokenKey() && void follow());
    await follow();
  })());
}

/** Takes a token from Parley's own sign-in. What the reader has typed comes along. */
export function signIn(next: string): Promise<void> {
  keep(next);
  return switchTo(next, true);
}

export function signOut(): Promise<void> {
  keep(undefined);
  return switchTo(undefined);
}

function switchTo(next: string | undefined, isSamePerson = !token): Promise<void> {
  const last = session.state as Session | undefined;
  const isSameUser = last && subjectOf(next) === subjectOf(token) && Boolean(next) === Boolean(token);
  if (isSameUser && next === token) return Promise.resolve();
  token = next;
  last?.client.dispose();
  const client = newClient();
  for (const [name, text] of Object.entries((isSamePerson && !isSameUser && last?.client.drafts.state) || {})) {
    last?.client.drafts.write(name);
    client.drafts.write(name, text);
  }
  session.set({
    signInMethods: [],
    sendsEmail: false,
    ...last,
    server,
    client,
    viewer: isSameUser ? last.viewer : undefined,
  });
  return readViewer();
}

function newClient(): ParleyClient {
  const client = createParleyClient({
    url: `${server}/graphql`,
    storage: withStorage((storage) => storage),
    storageKey: `parley.user.${server}.${subjectOf(token)}`,
    // A small request outlives the page, as when a link in the bell marks its reminder read.
    fetch: (url, init) =>
      fetch(url, { ...init, credentials: "omit", keepalive: (init?.body as string).length < maxKeptAlive }),
    token: async ({ refused }) => {
      if (refused && client === session.state.client) await replaceRefusedToken();
      // What one user left unsent must never go out as another's.
      if (client !== session.state.client) throw new ParleyError({ extensions: { code: "FORBIDDEN" } });
      return token;
    },
  });
  return client;
}

/** A reader whose token is no good any more goes on as a guest. */
async function replaceRefusedToken(): Promise<void> {
  const refused = token;
  let next = await findToken(true);
  if (next && (await isRefused(next))) keep((next = undefined));
  if (token !== refused) return;
  if (next && subjectOf(next) === subjectOf(token)) token = next;
  else void switchTo(next, !next);
}

async function isRefused(jwt: string): Promise<boolean> {
  const headers = { Authorization: `Bearer ${jwt}` };
  return (await fetch(`${server}/graphql?query=%7B__typename%7D`, { headers, credentials: "omit" })).status === 401;
}

export async function readViewer(): Promise<void> {
  const { client } = session.state;
  const isCurrent = () => client === session.state.client;
  try {
    const answer = await client.request<Partial<Session>>(query);
    if (isCurrent()) session.set({ ...session.state, ...answer });
    if (isCurrent() && token && !config().token)
      void renewed(client, token).then((next) => isCurrent() && keep((token = next)));
  } catch {
    setTimeout(() => isCurrent() && void readViewer(), retryMs);
  }
}

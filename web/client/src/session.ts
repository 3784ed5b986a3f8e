import { createParleyClient, type ParleyClient, type ParleyOptions } from "./client.js";
import { ParleyError } from "./errors.js";
import { ignore } from "./ignore.js";
import { userFields, type User } from "./messages.js";
import { keepTrying, Retry } from "./retry.js";
import type { KeyValueStorage } from "./saved.js";
import { Store } from "./store.js";
import { isHidden, onVisibilityChange } from "./tab.js";
import { claimsOf, subjectOf } from "./token.js";

export interface Viewer {
  user: User;
  email: string | null;
  emailsReminders: boolean;
}

export interface SessionState {
  /** A new one whenever someone signs in or out. Make your lists again from it. */
  client: ParleyClient;
  /** Null for a guest, and undefined until the server has said. */
  viewer?: Viewer | null;
  /** It grows when one user's drafts make way for another's. Drop whatever else your page holds of theirs. */
  turn: number;
  /** The user who has just signed out left messages unsent, which wait for their return. */
  leftUnsent?: boolean;
}

export const query = `query Viewer { viewer { user { ${userFields} } email emailsReminders } }`;

const guest = "";

/** Why `token` is being asked. */
interface Occasion {
  isFirst?: boolean;
  /** Nothing has said that the login changed. An expired login's drafts then stay on the page. */
  isRoutine?: boolean;
  isSamePerson?: boolean;
}

/**
 * Follows a page's login as it changes, with one client for each user. Each user's drafts and unsent messages are
 * kept apart, and wait for that user. What a guest has typed goes to whoever signs in next.
 */
export class Session extends Store<SessionState> {
  /** Settles once `token` has been asked for the first time. */
  readonly started: Promise<void>;
  readonly #options: ParleyOptions & { storage: KeyValueStorage; storageKey: string };
  readonly #retry = new Retry();
  readonly #listening = new AbortController();
  #client: ParleyClient;
  #turn = 0;
  /** Whose drafts are on the page. It stays when their token expires, so that nothing vanishes as they type. */
  #owner = guest;
  #token: string | undefined;
  #refusedToken: string | undefined;
  /** The server has not yet accepted the token. Until it does, the token gets nothing that a guest typed. */
  #isUnproven = false;
  #lastAsked = 0;
  #lastRead = 0;
  #stopReadingViewer: (() => void) | undefined;

  constructor(options: ParleyOptions) {
    super(undefined as never);
    this.#options = { ...options, storage: options.storage ?? inMemory(), storageKey: options.storageKey ?? "parley" };
    this.#client = this.#newClient();
    this.set({ client: this.#client, turn: 0 });
    this.started = this.#ask({ isFirst: true });
    if (globalThis.document) this.#listen();
  }

  /**
   * Asks `token` again. Call it after someone has logged in or out. `isSamePerson` says that the user has only entered
   * another account of theirs, so that what they have typed comes along.
   */
  check(occasion: Omit<Occasion, "isFirst"> = {}): Promise<void> {
    return this.#ask(occasion);
  }

  /** Reads the viewer again, as after a change to their settings. */
  async readViewer(): Promise<void> {
    const client = this.#client;
    const read = ++this.#lastRead;
    const { viewer } = await client.request<{ viewer: Viewer | null }>(query);
    if (client !== this.#client || read !== this.#lastRead) return;
    if (viewer && this.#isUnproven) {
      this.#isUnproven = false;
      await client.takeOver(this.#keyOf(guest));
    }
    if (client === this.#client) this.set({ ...this.state, viewer });
  }

  dispose(): void {
    this.#lastAsked++;
    this.#listening.abort();
    this.#retry.cancel();
    this.#stopReadingViewer?.();
    this.#client.dispose();
  }

  /** The login may change in another tab, on a page that has no session of its own to say so. */
  #listen(): void {
    const { signal } = this.#listening;
    const lookAgain = () => void (isHidden() || this.#ask({ isRoutine: true }));
    signal.addEventListener("abort", onVisibilityChange(lookAgain));
    addEventListener("focus", lookAgain, { signal });
    addEventListener("storage", ({ key }) => this.#onStorage(key), { signal });
  }

  #onStorage(key: string | null): void {
    if (key === this.#options.storageKey) void this.check();
    else if (key?.startsWith(this.#options.storageKey)) this.#client.drafts.reload();
  }

  async #ask(occasion: Occasion): Promise<void> {
    const asked = ++this.#lastAsked;
    const isLatest = () => asked === this.#lastAsked;
    try {
      const token = (await this.#options.token?.({ refused: false })) || undefined;
      if (isLatest()) await this.#follow(token, occasion, isLatest);
      if (isLatest()) this.#retry.reset();
    } catch {
      if (!isLatest()) return;
      if (!this.#token) this.set({ ...this.state, viewer: null });
      this.#retry.later(() => this.#ask(occasion));
    }
  }

  async #follow(token: string | undefined, occasion: Occasion, isLatest: () => boolean): Promise<void> {
    const subject = subjectOf(token);
    if (!token) {
      const hasOnlyExpired = !this.#token && occasion.isRoutine;
      if (this.#owner !== guest && !hasOnlyExpired) return this.#switchTo(guest, undefined);
      if (occasion.isFirst) this.#tellOtherTabs();
      return this.set({ ...this.state, viewer: null });
    }
    if (token === this.#token || (token === this.#refusedToken && !this.#token)) return;
    if (this.#token && subject === this.#owner && occasion.isRoutine) {
      this.#token = token;
      return;
    }
    // A page that is loading must not wait for the server's word on the token, and another user's drafts must go at once.
    const looksGood = (claimsOf(token).exp ?? Infinity) * 1000 > Date.now();
    const isStranger = this.#owner !== guest && subject !== this.#owner && !occasion.isSamePerson;
    if (looksGood && (occasion.isFirst || isStranger)) return this.#switchTo(subject, token, { isUnproven: true });
    if (isStranger) await this.#switchTo(guest, undefined);

    const isAccepted = await this.#isAccepted(token);
    if (isLatest()) await (isAccepted ? this.#switchTo(subject, token, occasion) : this.#replaceRefusedToken(token));
  }

  /** Finds a token in place of one that the server has refused. Without one, the reader goes on as a guest. */
  async #replaceRefusedToken(refused: string): Promise<void> {
    const client = this.#client;
    const next = (await this.#options.token?.({ refused: true })) || undefined;
    const isGood = next !== undefined && (await this.#isAccepted(next));
    if (client !== this.#client) return;
    if (isGood && this.#token && subjectOf(next) === this.#owner) {
      this.#token = next;
    } else if (isGood) {
      await this.#switchTo(subjectOf(next), next);
    } else {
      this.#refusedToken = next ?? refused;
      await this.#switchTo(this.#isUnproven ? guest : this.#owner, undefined);
    }
  }

  async #isAccepted(token: string): Promise<boolean> {
    const { url, fetch, webSocketImpl } = this.#options;
    try {
      await createParleyClient({ url, fetch, webSocketImpl, token: () => token }).request(query);
      return true;
    } catch (error) {
      if (ParleyError.from(error).code === "UNAUTHENTICATED") return false;
      throw error;
    }
  }

  async #switchTo(
    owner: string,
    token: string | undefined,
    how: { isSamePerson?: boolean; isUnproven?: boolean } = {},
  ): Promise<void> {
    const { isSamePerson = false, isUnproven = false } = how;
    const lastOwner = this.#owner;
    const isStranger = lastOwner !== guest && lastOwner !== owner && !isSamePerson;
    const leftUnsent = isStranger && !token && this.#client.hasUnsent();
    this.#client.dispose();
    this.#stopReadingViewer?.();
    this.#owner = owner;
    this.#token = token;
    this.#isUnproven = isUnproven;
    if (isStranger) this.#turn++;
    const client = this.#newClient();
    this.#client = client;

    // The drafts move before the page hears of the new client, so that no box is empty in between.
    if (token && !isUnproven) await client.takeOver(this.#keyOf(guest));
    if (token && isSamePerson && lastOwner !== owner) await client.takeOver(this.#keyOf(lastOwner));
    if (client !== this.#client) return;
    this.set({ client, viewer: token ? undefined : null, turn: this.#turn, leftUnsent });
    if (lastOwner !== owner) this.#tellOtherTabs();
    if (token) this.#stopReadingViewer = keepTrying(() => this.readViewer());
  }

  #tellOtherTabs(): void {
    const { storage, storageKey } = this.#options;
    (async () => await storage.setItem(storageKey, this.#owner))().catch(ignore);
  }

  #keyOf(owner: string): string {
    return `${this.#options.storageKey}.${owner}`;
  }

  #newClient(): ParleyClient {
    const client: ParleyClient = createParleyClient({
      ...this.#options,
      storageKey: this.#keyOf(this.#owner),
      token: async ({ refused }) => {
        // An outbox asks as soon as it is made, which is before its client has become the current one.
        await Promise.resolve();
        if (refused && this.#token && client === this.#client) await this.#replaceRefusedToken(this.#token);
        if (client !== this.#client) throw new ParleyError({ extensions: { code: "UNAUTHENTICATED" } });
        return this.#token;
      },
    });
    return client;
  }
}

/** Keeps each user's drafts for as long as the page lives. */
function inMemory(): KeyValueStorage {
  const items = new Map<string, string>();
  return { getItem: (key) => items.get(key) ?? null, setItem: (key, value) => items.set(key, value) };
}

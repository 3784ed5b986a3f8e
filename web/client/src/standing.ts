import type { ParleyClient } from "./client.js";
import type { Outbox } from "./outbox.js";
import { poll } from "./poll.js";
import { Store } from "./store.js";

// No event announces a ban, or that a held message was rejected.
const pollMs = 10_000;

export interface Ban {
  /** Null for a lasting ban. */
  until: string | null;
  reason: string | null;
}

export interface StandingState {
  /** Undefined for a guest. */
  userId?: string;
  canModerate: boolean;
  ban: Ban | null;
  /** When slow mode lets the viewer write again. Compare it with the client's `now()`. */
  canWriteAt: string | null;
}

interface Answer {
  viewer: { user: { id: string } } | null;
  place: Omit<StandingState, "userId"> | null;
  held: ({ isHeld: boolean; isDeleted: boolean } | null)[];
}

const standingFields = "canModerate: viewerCanModerate ban: viewerBan { until reason } canWriteAt: viewerCanWriteAt";
const query = `query Standing($placeId: ID!, $heldIds: [ID!]!) {
  viewer { user { id } }
  place: node(id: $placeId) { ... on Room { ${standingFields} } ... on Post { ${standingFields} } }
  held: nodes(ids: $heldIds) { ... on Comment { isHeld isDeleted } ... on Reply { isHeld isDeleted } }
}`;

/** What the viewer may do in a room or a post. It is read apart from the messages, so that all viewers share those. */
export class Standing extends Store<StandingState> {
  readonly #client: ParleyClient;
  #place: { id: string; outbox: Outbox } | undefined;
  #lastRead = 0;

  constructor(client: ParleyClient) {
    super({ canModerate: false, ban: null, canWriteAt: null });
    this.#client = client;
  }

  /** Keeps it current for a place, until the returned function is called. */
  watch(id: string, outbox: Outbox): () => void {
    this.#place = { id, outbox };
    void this.refresh();
    const stopPolling = poll(() => this.state.userId && this.refresh(), pollMs);
    return () => {
      stopPolling();
      this.#place = undefined;
    };
  }

  /** Also takes messages that are no longer held out of the outbox. */
  async refresh(): Promise<void> {
    if (!this.#place) return;
    const { id: placeId, outbox } = this.#place;
    const waiting = outbox.state.filter(({ status }) => status === "held");
    const heldIds = waiting.map(({ messageId }) => messageId);
    const read = ++this.#lastRead;
    try {
      const { viewer, place, held } = await this.#client.request<Answer>(query, { placeId, heldIds });
      waiting.forEach(({ key }, i) => (held[i]?.isHeld && !held[i].isDeleted) || outbox.discard(key));
      if (place && read === this.#lastRead) this.set({ ...place, userId: viewer?.user.id });
    } catch {
      if (read === this.#lastRead) setTimeout(() => void this.refresh(), pollMs);
    }
  }
}

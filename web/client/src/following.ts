import type { ParleyClient } from "./client.js";
import { followEvents, type Event } from "./events.js";
import { ignore } from "./ignore.js";
import { LiveList } from "./list.js";
import { userFields, type User } from "./messages.js";
import { mutate } from "./mutate.js";
import type { Connection } from "./range.js";
import { keepTrying, sleep } from "./retry.js";
import { Store } from "./store.js";

export type FollowLevel = "ALL" | "DEFAULT" | "MUTED";

/** The viewer's choice and position in a post, a room or a chat. */
export interface Following {
  id: string;
  /** A room has a `title`. */
  place: { __typename: "Post" | "Room" | "Chat"; id: string; key?: string | null; url?: string | null; title?: string };
  level: FollowLevel;
  /** Counted up to 100. */
  unreadCount: number;
  firstUnread: { id: string } | null;
}

export interface ReadReceipt {
  user: User;
  /** The `createdAt` of the newest message that they have read. */
  through: string;
}

type FollowingEvent = Event<string> & { following?: Following };

const fields = `id level unreadCount firstUnread { id }
  place { __typename id ... on Post { key url } ... on Room { key url title } }`;

export const one = `query Following($placeId: ID!) {
  viewer { notifications(first: 0) { eventCursor } }
  place: node(id: $placeId) {
    ... on Post { following: viewerFollowing { ${fields} } }
    ... on Room { following: viewerFollowing { ${fields} } }
    ... on Chat { ofChat: viewerFollowing { ${fields} } }
  }
}`;

export const page = `query Followed($level: FollowLevel, $first: Int, $after: String) {
  viewer {
    following(level: $level, first: $first, after: $after) {
      eventCursor pageInfo { hasNextPage } edges { cursor node { ${fields} } }
    }
  }
}`;

export const events = `subscription FollowingEvents($after: String) {
  event: viewerEvents(after: $after) { __typename cursor ... on FollowingUpdated { following { ${fields} } } }
}`;

const receiptFields = `readReceipts { user { ${userFields} } through }`;

export const receipts = `query ReadReceipts($placeId: ID!) {
  place: node(id: $placeId) { ... on Room { ${receiptFields} } ... on Chat { ${receiptFields} } }
}`;

export const receiptEvents = `subscription ReadReceiptEvents($placeId: ID!) {
  activity(placeId: $placeId) { ${receiptFields} }
}`;

const maxReceipts = 100;
const activityStartMs = 1000;

/** How the viewer follows one place. It is undefined until it has been read, and null until they set a level. */
export class LiveFollowing extends Store<Following | null | undefined> {
  readonly #client: ParleyClient;
  readonly #placeId: string;

  constructor(client: ParleyClient, placeId: string) {
    super(undefined);
    this.#client = client;
    this.#placeId = placeId;
  }

  setLevel(level: FollowLevel): Promise<void> {
    return this.#change("setFollowing", { level });
  }

  /** Marks the messages up to one that the viewer has seen, or else all of them. */
  markRead(through?: string): Promise<void> {
    return this.#change("markPlaceRead", { through });
  }

  protected override start(): () => void {
    type Answer = {
      viewer: { notifications: { eventCursor: string } } | null;
      place: { following?: Following | null; ofChat?: Following } | null;
    };
    let stopReading: () => void;
    let stopEvents: (() => void) | undefined;
    let isWanted = true;
    const read = async () => {
      const { viewer, place } = await this.#client.request<Answer>(one, { placeId: this.#placeId });
      if (!isWanted) return;
      this.set(place?.following ?? place?.ofChat ?? null);
      if (!viewer) return;
      stopEvents = this.#client.subscribe<{ data?: { event: FollowingEvent } | null }>(
        { query: events, variables: { after: viewer.notifications.eventCursor } },
        {
          next: ({ data }) => data?.event.following?.place.id === this.#placeId && this.set(data.event.following),
          error: ({ code }) => code === "CURSOR_EXPIRED" && (stopReading = keepTrying(read)),
          complete: ignore,
        },
      );
    };
    stopReading = keepTrying(read);
    return () => {
      isWanted = false;
      stopReading();
      stopEvents?.();
    };
  }

  async #change(mutation: string, input: object): Promise<void> {
    type Payload = { following: Following | null };
    const whole = { placeId: this.#placeId, ...input };
    this.set((await mutate<Payload>(this.#client, mutation, whole, `following { ${fields} }`)).following);
  }
}

/** The posts and rooms that the viewer has set a level for, most recently active first. */
export class LiveFollowed extends LiveList<Following> {
  constructor(client: ParleyClient, { level, pageSize }: { level?: FollowLevel; pageSize?: number } = {}) {
    type Answer = { viewer: { following: Connection<Following> } | null };
    // Any change can move a place, or bring it into the list.
    const interpret = ({ following }: FollowingEvent) => following && { needsRefresh: true };
    super({
      pageSize,
      read: async (args) => (await client.request<Answer>(page, { level, ...args })).viewer?.following,
      follow: (_, after, observer) =>
        followEvents(client, { query: events, variables: { after } }, interpret, observer),
    });
  }
}

/** Who has read how far in a private room or a chat, furthest first. It stays empty unless the site has read receipts on. */
export class LiveReadReceipts extends Store<ReadReceipt[]> {
  readonly #client: ParleyClient;
  readonly #variables: { placeId: string };

  constructor(client: ParleyClient, placeId: string) {
    super([]);
    this.#client = client;
    this.#variables = { placeId };
  }

  protected override start(): () => void {
    type Receipts = { readReceipts?: ReadReceipt[] } | null;
    const variables = this.#variables;
    const read = async () => this.#merge((await this.#client.request<{ place: Receipts }>(receipts, variables)).place);
    const stopEvents = this.#client.subscribe<{ data?: { activity: Receipts } | null }>(
      { query: receiptEvents, variables },
      { next: ({ data }) => this.#merge(data?.activity), error: ignore, complete: ignore },
    );
    // `activity` does not resume, so they are read on each connection, and again once it has had time to start.
    const readTwice = () => read().then(() => sleep(activityStartMs).then(read));
    let stopReading: (() => void) | undefined;
    const stopStatus = this.#client.status.subscribe((status) => {
      stopReading?.();
      if (status === "connected") stopReading = keepTrying(readTwice);
    });
    return () => {
      stopEvents();
      stopStatus();
      stopReading?.();
    };
  }

  #merge(news: { readReceipts?: ReadReceipt[] } | null | undefined): void {
    if (!news?.readReceipts?.length) return;
    const all = [...news.readReceipts, ...this.state].sort((a, b) => b.through.localeCompare(a.through));
    const latest = all.filter(({ user }, i) => all.findIndex((each) => each.user.id === user.id) === i);
    this.set(latest.slice(0, maxReceipts));
  }
}

import type { ParleyClient } from "./client.js";
import { followEvents } from "./events.js";
import { ignore } from "./ignore.js";
import { LiveList } from "./list.js";
import { linkedMessageFields, userFields, type LinkedMessage, type User } from "./messages.js";
import type { Connection } from "./range.js";
import { Store } from "./store.js";

export interface Notice {
  id: string;
  /** "parley.like", "parley.reaction", or one of the host application's own. */
  topic: string;
  /** The latest three. */
  actors: User[];
  actorCount: number;
  about: LinkedMessage | null;
  data: unknown;
  updatedAt: string;
  isRead: boolean;
  /** Its place in the list. */
  cursor: string;
}

export interface NoticeCount {
  topic: string;
  count: number;
}

export interface NoticesOptions {
  /** The default is all topics. */
  topic?: string;
  /** The default is 20. */
  pageSize?: number;
}

export const page = `query Notices($topic: String, $first: Int, $after: String) {
  viewer {
    notices(topic: $topic, first: $first, after: $after) {
      pageInfo { hasNextPage }
      edges { cursor node { id topic actors { ${userFields} } actorCount about { ${linkedMessageFields} } data updatedAt isRead } }
    }
  }
}`;

export const counts = "subscription NoticeCounts { event: noticeCounts { topic count } }";

export const markRead =
  "mutation MarkNoticesRead($input: MarkNoticesReadInput!) { markNoticesRead(input: $input) { __typename } }";

/** The viewer's notices, most recently updated first. */
export class LiveNotices extends LiveList<Notice> {
  readonly #client: ParleyClient;
  readonly #topic: string | undefined;

  constructor(client: ParleyClient, { topic, pageSize }: NoticesOptions = {}) {
    super({
      pageSize,
      read: async (args) => {
        const { viewer } = await client.request<{ viewer: { notices: Connection<Notice> } | null }>(page, {
          topic,
          ...args,
        });
        const edges = viewer?.notices.edges.map(({ cursor, node }) => ({ cursor, node: { ...node, cursor } }));
        return viewer && edges && { ...viewer.notices, edges };
      },
      // The counts come again whenever a notice arrives, grows or is read, and after every reconnect.
      follow: (_owner, _after, observer) =>
        followEvents(client, { query: counts, variables: {} }, () => ({ needsRefresh: true }), observer),
    });
    this.#client = client;
    this.#topic = topic;
  }

  async markRead(ids: string[]): Promise<void> {
    await this.#client.request(markRead, { input: { ids } });
  }

  /** Marks all up to the newest in the list, so that one that arrives or grows meanwhile stays unread. */
  async markAllRead(): Promise<void> {
    const through = this.state.items[0]?.cursor;
    if (through) await this.#client.request(markRead, { input: { topic: this.#topic, through } });
  }
}

/** How many of the viewer's notices are unread, for each topic that they have had. */
export class LiveNoticeCounts extends Store<NoticeCount[]> {
  readonly #client: ParleyClient;

  constructor(client: ParleyClient) {
    super([]);
    this.#client = client;
  }

  protected override start(): () => void {
    return this.#client.subscribe<{ data?: { event: NoticeCount[] } | null }>(
      { query: counts },
      { next: ({ data }) => data && this.set(data.event), error: () => this.set([]), complete: ignore },
    );
  }
}

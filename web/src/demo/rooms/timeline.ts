// A room's comments on screen. They bypass Apollo's cache, which would keep every one that ever arrived.
import type { CommentEdgeFragment as Edge, CommentFragment, RoomEventsSubscription } from "../gql";

export type RoomEvent = RoomEventsSubscription["event"];

/** Consecutive comments, oldest first. */
export interface Span {
  edges: Edge[];
  hasOlder: boolean;
}

export interface Timeline {
  /** The newest comments, kept current even while the reader looks at others. */
  live: Span;
  /** What the reader has scrolled or jumped to. It holds still until they scroll again. */
  paused?: Span;
  arrivedWhilePaused: number;
  /** The latest edits, and deletions as null, for a page that was read before them and arrives after. */
  changes: [id: string, comment: CommentFragment | null][];
}

export type Action =
  | { type: "events"; events: RoomEvent[] }
  | { type: "pause" | "resume" }
  | { type: "jump"; page: Span }
  | { type: "older" | "newer"; page: Span; from: string | undefined };

const maxLive = 100;
const maxPaused = 200;
const maxChanges = 1000;

export function startTimeline(live: Span): Timeline {
  return { live, arrivedWhilePaused: 0, changes: [] };
}

export function reduce(timeline: Timeline, action: Action): Timeline {
  const { live, paused, changes } = timeline;
  switch (action.type) {
    case "events":
      return applyEvents(timeline, action.events);
    case "pause":
      return paused ? timeline : { ...timeline, paused: live };
    case "resume":
      return paused ? { ...timeline, paused: undefined, arrivedWhilePaused: 0 } : timeline;
    case "jump":
      return { ...timeline, paused: revise(action.page, changes) };
    case "older": {
      if (!paused || action.from !== paused.edges[0]?.cursor) return timeline; // The reader has moved on.
      const { edges, hasOlder } = revise(action.page, changes);
      return { ...timeline, paused: { edges: [...edges, ...paused.edges].slice(0, maxPaused), hasOlder } };
    }
    case "newer":
      if (!paused || action.from !== paused.edges.at(-1)?.cursor) return timeline;
      return { ...timeline, paused: extend(paused, revise(action.page, changes).edges, maxPaused) };
  }
}

/** Reports whether going live would skip so few comments that the reader will not lose their place. */
export function isNearLive({ live, paused }: Timeline): boolean {
  const last = paused?.edges.at(-1)?.cursor;
  return !last || live.edges.slice(-20).some(({ cursor }) => cursor === last);
}

function applyEvents({ live, paused, arrivedWhilePaused, changes }: Timeline, events: RoomEvent[]): Timeline {
  const added = events.flatMap((event) =>
    event.__typename === "CommentAdded" && !event.edge.node.isDeleted ? event.edge : [],
  );
  const changed = events.flatMap(changesIn);
  return {
    live: revise(extend(live, added, maxLive), changed),
    paused: paused && revise(paused, changed),
    arrivedWhilePaused: paused ? arrivedWhilePaused + added.length : 0,
    changes: changed.length > 0 ? [...changes, ...changed].slice(-maxChanges) : changes,
  };
}

function changesIn(event: RoomEvent): Timeline["changes"] {
  if (event.__typename === "MessagesDeleted") return event.ids.map((id) => [id, null]);
  if (event.__typename === "MessageUpdated" && event.message.__typename === "Comment") {
    return [[event.message.id, event.message]];
  }
  return [];
}

function extend(span: Span, newer: Edge[], limit: number): Span {
  const edges = [...span.edges, ...newer];
  return { edges: edges.slice(-limit), hasOlder: span.hasOlder || edges.length > limit };
}

function revise(span: Span, changes: Timeline["changes"]): Span {
  if (changes.length === 0) return span;
  const latest = new Map(changes);
  const edges = span.edges.flatMap((edge) => {
    const node = latest.get(edge.node.id);
    if (node === undefined) return edge;
    return node && !node.isDeleted ? { ...edge, node } : [];
  });
  return { ...span, edges };
}

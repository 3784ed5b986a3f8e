// A room that is too fast to read is followed through `roomSample`, until it calms down.
import type { ParleyClient } from "./client.js";
import { ParleyError } from "./errors.js";
import { ignore } from "./ignore.js";
import { commentFields, deleted, edited, type Comment } from "./messages.js";
import type { Outbox } from "./outbox.js";
import type { Room } from "./room.js";
import { pinRevision, roomFields } from "./roomFields.js";
import type { ChangeObserver, ListChange } from "./source.js";

// A flood is twice the sample's rate, for this long.
const floodSeconds = 5;
const calmMs = 10_000;

interface Sample {
  comments: Comment[];
  skippedCount: number;
  edited: Comment[];
  deletedIds: string[];
  room: Room | null;
}

export const samples = `subscription RoomSample($id: ID!, $perSecond: Int!) {
  sample: roomSample(roomId: $id, perSecond: $perSecond) {
    comments { ${commentFields} } skippedCount edited { ${commentFields} } deletedIds room { ${roomFields} }
  }
}`;

export const ownComment = `query OwnComment($id: ID!) { node(id: $id) { ... on Comment { ${commentFields} } } }`;

/** Tells a flood by the times of the comments, so that catching up after a lost connection is not taken for one. */
export class FloodGauge {
  readonly #size: number;
  #times: number[] = [];

  constructor(perSecond: number) {
    this.#size = 2 * perSecond * floodSeconds;
  }

  /** Reports whether this comment makes a flood. */
  add({ createdAt }: Comment): boolean {
    const time = Date.parse(createdAt);
    this.#times.push(time);
    return this.#times.length >= this.#size && time - this.#times.shift()! < floodSeconds * 1000;
  }
}

interface Sampler {
  id: string;
  perSecond: number;
  outbox: Outbox;
  onComment: (comment: Comment) => void;
  onRoomUpdated: () => void;
  /** Nothing has been left out for a while, or the connection was lost, which a sample does not resume from. */
  onEnd: () => void;
}

export function followSample(
  client: ParleyClient,
  { id, perSecond, outbox, onComment, onRoomUpdated, onEnd }: Sampler,
  observer: ChangeObserver<Comment, Room>,
): () => void {
  let calm = setTimeout(onEnd, calmMs);

  function arrival(comment: Comment): ListChange<Comment, Room> {
    onComment(comment);
    return { sampled: comment };
  }

  function receive({ comments, skippedCount, edited: edits, deletedIds, room }: Sample) {
    if (skippedCount > 0) {
      clearTimeout(calm);
      calm = setTimeout(onEnd, calmMs);
    }
    if (room) onRoomUpdated();
    const revisions = [...edits.map(edited), deleted(deletedIds)];
    observer.next([
      ...comments.map(arrival),
      ...revisions.map((update) => ({ update, updateOwner: pinRevision(update) })),
      { removedIds: deletedIds, updateOwner: (last) => room ?? last },
    ]);
  }

  // The sample may leave out the viewer's own comments, and they expect to see those.
  const asked = new WeakSet<object>();
  async function showOwn(commentId: string | undefined) {
    const { node } = await client.request<{ node: Comment | null }>(ownComment, { id: commentId });
    if (node && !node.isDeleted) observer.next([arrival(node)]);
  }

  const stops = [
    client.subscribe<{ data?: { sample: Sample } | null; errors?: unknown }>(
      { query: samples, variables: { id, perSecond } },
      {
        next: ({ data, errors }) => (data ? receive(data.sample) : observer.error(new ParleyError(errors))),
        error: observer.error,
        complete: onEnd,
      },
    ),
    client.status.subscribe((status) => status !== "connected" && setTimeout(onEnd)),
    outbox.subscribe((all) => {
      for (const sent of all.filter((each) => each.status === "sent" && !asked.has(each))) {
        asked.add(sent);
        showOwn(sent.messageId).catch(ignore);
      }
    }),
  ];
  return () => {
    clearTimeout(calm);
    for (const stop of stops) stop();
  };
}

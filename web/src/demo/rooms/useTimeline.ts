import { useApolloClient } from "@apollo/client/react";
import { useReducer, useRef } from "react";
import { attempt } from "../api/errors";
import {
  CommentFragmentDoc,
  CommentsDocument,
  RoomEventsDocument,
  RoomStateFragmentDoc,
  type CommentsQueryVariables,
  type RoomQuery,
} from "../gql";
import { useEvents } from "../api/useEvents";
import { toast } from "../ui/toast";
import { isNearLive, reduce, startTimeline, type Action, type RoomEvent, type Span } from "./timeline";
import { useBatches } from "./useBatches";

export type Room = NonNullable<RoomQuery["room"]>;
export type TimelineControls = ReturnType<typeof useTimeline>;

const pageSize = 50;

export function useTimeline(room: Room) {
  const apollo = useApolloClient();
  const [timeline, dispatch] = useReducer(reduce, toSpan(room.comments), startTimeline);
  const isLoading = useRef(false);
  useRoomEvents(
    room,
    useBatches((events) => dispatch({ type: "events", events })),
  );

  function load(variables: Omit<CommentsQueryVariables, "roomId">, toAction: (page: Span) => Action) {
    isLoading.current = true;
    const request = apollo.query({
      query: CommentsDocument,
      variables: { ...variables, roomId: room.id },
      fetchPolicy: "no-cache",
    });
    attempt(
      request
        .then(({ data }) => data?.room && dispatch(toAction(toSpan(data.room.comments))))
        .finally(() => (isLoading.current = false)),
    );
  }

  const shown = timeline.paused ?? timeline.live;
  return {
    shown,
    isPaused: timeline.paused !== undefined,
    arrivedWhilePaused: timeline.arrivedWhilePaused,
    pause: () => dispatch({ type: "pause" }),
    resume: () => dispatch({ type: "resume" }),
    showOlder: () => {
      dispatch({ type: "pause" });
      if (!shown.hasOlder || isLoading.current) return;
      const from = shown.edges[0]?.cursor;
      load({ last: pageSize, before: from }, (page) => ({ type: "older", page, from }));
    },
    showNewer: () => {
      if (isNearLive(timeline)) return dispatch({ type: "resume" });
      if (isLoading.current) return;
      const from = shown.edges.at(-1)?.cursor;
      load({ first: pageSize, after: from }, (page) =>
        page.edges.length > 0 ? { type: "newer", page, from } : { type: "resume" },
      );
    },
    jumpTo: (time: Date) =>
      load({ first: pageSize, at: time.toISOString() }, (page) => {
        if (page.edges.length > 0) return { type: "jump", page };
        toast("Nothing has been said since then.");
        return { type: "resume" };
      }),
  };
}

/** The title, settings and pin stay in Apollo's cache, which these events would otherwise pass by. */
function useRoomEvents(room: Room, onEvent: (event: RoomEvent) => void) {
  const { cache } = useApolloClient();
  useEvents(
    RoomEventsDocument,
    { roomId: room.id, after: room.comments.eventCursor },
    (event) => {
      if (event.__typename === "PlaceUpdated" && event.place.__typename === "Room") {
        cache.writeFragment({ fragment: RoomStateFragmentDoc, fragmentName: "RoomState", data: event.place });
      }
      if (event.__typename === "MessageUpdated" && event.message.__typename === "Comment") {
        cache.writeFragment({ fragment: CommentFragmentDoc, fragmentName: "Comment", data: event.message });
      }
      onEvent(event);
    },
    "no-cache",
  );
}

function toSpan({ edges, pageInfo }: Pick<Room["comments"], "edges" | "pageInfo">): Span {
  return { edges, hasOlder: pageInfo.hasPreviousPage };
}

import { useMutation } from "@apollo/client/react";
import { useSyncExternalStore } from "react";
import { AddCommentDocument } from "../gql";
import { Composer, type Draft } from "../messages/Composer";
import { toast } from "../ui/toast";
import type { Room } from "./useTimeline";

export function CommentComposer({ room, onSent }: { room: Room; onSent: () => void }) {
  // The answer carries the room's new viewerCanWriteAt, which starts the countdown.
  const [addComment] = useMutation(AddCommentDocument);
  const waitSeconds = useSecondsUntil(room.settings.slowModeSeconds > 0 ? room.viewerCanWriteAt : null);

  async function send(draft: Draft) {
    const { data } = await addComment({ variables: { input: { ...draft, roomId: room.id } } });
    if (data?.addComment.comment.isHeld) toast("Your comment is waiting for approval.");
    onSent();
  }

  if (room.settings.isLocked && !room.viewerCanModerate) return <p className="notice">This room is locked.</p>;
  return <Composer label="Say something" action="Send" waitSeconds={waitSeconds} onSend={send} />;
}

function useSecondsUntil(time: string | null): number {
  return useSyncExternalStore(onTick, () =>
    time ? Math.max(0, Math.ceil((Date.parse(time) - Date.now()) / 1000)) : 0,
  );
}

function onTick(listener: () => void) {
  const timer = setInterval(listener, 250);
  return () => clearInterval(timer);
}

import { useQuery, useSubscription } from "@apollo/client/react";
import { ArrowLeft, History, Pin, SearchX } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { RoomDocument, ViewerCountDocument } from "../gql";
import { Body } from "../messages/Body";
import { PlaceControls } from "../moderation/PlaceControls";
import { UnpinButton } from "../moderation/UnpinButton";
import { FormDialog } from "../ui/FormDialog";
import { Empty, Pending } from "../ui/states";
import { CommentComposer } from "./CommentComposer";
import { Comments } from "./Comments";
import { useTimeline, type Room } from "./useTimeline";

export function RoomPage({ id }: { id: string }) {
  const query = useQuery(RoomDocument, { variables: { id } });
  if (!query.data) return <Pending query={query} />;
  const { room } = query.data;
  if (!room) return <Empty icon={SearchX}>This room does not exist.</Empty>;
  // After an expired cursor the room is read again, and its timeline starts afresh.
  return <LiveRoom key={room.comments.eventCursor} room={room} />;
}

function LiveRoom({ room }: { room: Room }) {
  const timeline = useTimeline(room);
  const { id, title, settings, pinnedComment, viewerCanModerate } = room;
  return (
    <div className="panel">
      <header>
        <Link className="button icon" href="/rooms" aria-label="All rooms">
          <ArrowLeft />
        </Link>
        <div className="summary">
          <h1>{title}</h1>
          <Audience room={room} />
        </div>
        <JumpButton onJump={timeline.jumpTo} />
        {viewerCanModerate && <PlaceControls placeId={id} settings={settings} title={title} />}
      </header>
      {pinnedComment && (
        <aside className="pin" aria-label="Pinned comment">
          <Pin />
          <strong>{pinnedComment.author?.name}</strong>
          <Body message={pinnedComment} />
          {viewerCanModerate && <UnpinButton messageId={pinnedComment.id} />}
        </aside>
      )}
      <Comments room={room} timeline={timeline} />
      <footer>
        <CommentComposer room={room} onSent={timeline.resume} />
      </footer>
    </div>
  );
}

function Audience({ room: { id, settings } }: { room: Room }) {
  const count = useSubscription(ViewerCountDocument, { variables: { roomId: id } }).data?.roomViewerCount;
  return (
    <small>
      <span className="live">Live</span>
      {count !== undefined && ` · ${count.toLocaleString()} watching`}
      {settings.slowModeSeconds > 0 && ` · slow mode ${settings.slowModeSeconds}s`}
      {settings.isLocked && " · locked"}
    </small>
  );
}

function JumpButton({ onJump }: { onJump: (time: Date) => void }) {
  const [suggested, setSuggested] = useState<string>();
  return (
    <>
      <button
        className="icon"
        aria-label="Jump to a time"
        onClick={() => setSuggested(localTime(Date.now() - 30 * 60_000))}
      >
        <History />
      </button>
      {suggested && (
        <FormDialog
          title="Jump to a time"
          action="Jump"
          onSubmit={({ at }) => onJump(new Date(at!))}
          onClose={() => setSuggested(undefined)}
        >
          <label>
            Show comments from{" "}
            <input name="at" type="datetime-local" defaultValue={suggested} max="9999-01-01T00:00" required />
          </label>
        </FormDialog>
      )}
    </>
  );
}

/** In the form that a datetime-local input takes. */
function localTime(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

import { ArrowLeft, History, Pin, Radio } from "lucide-react";
import type { Message, Room } from "parley-client";
import { useRoom, useStore } from "parley-client/react";
import { Link } from "wouter";
import { parley } from "../api/parley";
import { useSubscription } from "../api/useSubscription";
import { ViewerCountDocument } from "../gql";
import { t } from "../language/t";
import { Body } from "../messages/Body";
import { authorName } from "../messages/Byline";
import { maxLength } from "../messages/Composer";
import { PlaceWriting, refusalOf } from "../messages/PlaceWriting";
import { setTarget, TargetHint, useTarget } from "../messages/target";
import { Timeline } from "../messages/Timeline";
import { Typing } from "../messages/Typing";
import { authorsOf } from "../messages/usePeople";
import { PlaceControls } from "../moderation/PlaceControls";
import { UnpinButton } from "../moderation/UnpinButton";
import { showNewest } from "../ui/Scroller";
import { showDialog } from "../ui/showDialog";
import { Pending } from "../ui/states";
import { CommentRow } from "./CommentRow";
import { Hearts } from "./Hearts";
import { JumpDialog } from "./JumpDialog";

export function RoomPage({ id, commentId }: { id: string; commentId?: string }) {
  const [state, live] = useRoom(parley, { id, position: commentId ? { around: commentId } : "end" });
  const standing = useStore(live.standing);
  const target = useTarget(id);
  const { owner: room, items } = state;

  if (!room) return <Pending state={state} onRetry={live.refresh} missing={t("This room does not exist.")} />;
  const { canModerate, userId } = standing;
  const canWrite = userId !== undefined && !refusalOf(room.settings, standing);
  const jump = () => showDialog((dialog) => <JumpDialog {...dialog} onJump={(at) => live.goTo({ at })} />);
  return (
    <div className="panel">
      <header>
        <Link className="button icon" href="/rooms" aria-label={t("All rooms")}>
          <ArrowLeft />
        </Link>
        <div className="summary">
          <h1>{room.title}</h1>
          <Status room={room} isLive={state.isFollowing} />
        </div>
        <button className="icon" aria-label={t("Jump to a time")} onClick={jump}>
          <History />
        </button>
        {canModerate && <PlaceControls place={room} />}
      </header>
      {room.pinnedComment && <PinnedComment comment={room.pinnedComment} canModerate={canModerate} />}
      <Timeline
        list={live}
        state={state}
        label={t("Comments")}
        icon={Radio}
        whenEmpty={t("Nobody has said anything yet.")}
      >
        {items.map((comment) => (
          <CommentRow
            key={comment.id}
            comment={comment}
            live={live}
            roomId={id}
            hostId={room.host?.id}
            isLinked={comment.id === state.anchor.id}
            canModerate={canModerate}
            canWrite={canWrite}
          />
        ))}
      </Timeline>
      <Typing activity={live.activity} />
      <footer className="row">
        <PlaceWriting
          place={live}
          settings={room.settings}
          shown={items}
          draftName={`comment:${id}`}
          label={t("Say something")}
          limit={maxLength.comment}
          placeId={id}
          people={authorsOf([{ author: room.host }, ...items])}
          replyToId={target?.id}
          onType={() => live.activity.sendTyping()}
          onSent={() => {
            setTarget(id);
            showNewest(live);
          }}
        >
          {target && <TargetHint placeId={id} target={target} />}
        </PlaceWriting>
        <Hearts activity={live.activity} canSend={canWrite} />
      </footer>
    </div>
  );
}

function Status({ room: { id, settings }, isLive }: { room: Room; isLive: boolean }) {
  const count = useSubscription(ViewerCountDocument, { roomId: id })?.roomViewerCount;
  const isConnected = useStore(parley.status) === "connected";
  const facts = [
    count !== undefined && t("{count} watching", { count }),
    settings.slowModeSeconds > 0 && t("slow mode {count}s", { count: settings.slowModeSeconds }),
    settings.isLocked && t("locked"),
  ];
  return (
    <small>
      {isLive && isConnected ? <span className="live">{t("Live")}</span> : <span>{t("Paused")}</span>}
      {facts.map((fact) => fact && ` · ${fact}`)}
    </small>
  );
}

function PinnedComment({ comment, canModerate }: { comment: Message; canModerate: boolean }) {
  return (
    <section className="pin" aria-label={t("Pinned comment")}>
      <Pin />
      {/* A long one scrolls, also by the keyboard. */}
      <div tabIndex={0}>
        <strong>{authorName(comment)}</strong> <Body message={comment} />
      </div>
      {canModerate && <UnpinButton messageId={comment.id} />}
    </section>
  );
}

import { ArrowDown, Radio } from "lucide-react";
import { memo, type MouseEvent } from "react";
import type { CommentFragment } from "../gql";
import { Body } from "../messages/Body";
import { Byline } from "../messages/Byline";
import { MessageMenu } from "../messages/MessageMenu";
import { Avatar } from "../ui/Avatar";
import { plural } from "../ui/plural";
import { Empty } from "../ui/states";
import { Scroller } from "./Scroller";
import type { Room, TimelineControls } from "./useTimeline";

export function Comments({ room, timeline }: { room: Room; timeline: TimelineControls }) {
  const { shown, isPaused, arrivedWhilePaused, pause, resume, showOlder, showNewer } = timeline;
  // A comment whose menu is open must not scroll away.
  const pauseForMenu = ({ target }: MouseEvent) => (target as Element).closest(".menu-button") && pause();
  return (
    <div className="comments">
      <Scroller isPaused={isPaused} onLeaveBottom={pause} onNearTop={showOlder} onReachBottom={showNewer}>
        <div onClick={pauseForMenu}>
          {shown.hasOlder && (
            <button className="more" onClick={showOlder}>
              Show earlier
            </button>
          )}
          {!shown.hasOlder && shown.edges.length === 0 && <Empty icon={Radio}>Nobody has said anything yet.</Empty>}
          {shown.edges.map(({ node }) => (
            <Comment
              key={node.id}
              comment={node}
              isHost={node.author?.id === room.host?.id && room.host !== null}
              moderatedPlaceId={room.viewerCanModerate ? room.id : undefined}
            />
          ))}
        </div>
      </Scroller>
      {isPaused && (
        <button className="primary back-to-live" onClick={resume}>
          <ArrowDown /> Back to live{arrivedWhilePaused > 0 && ` · ${plural(arrivedWhilePaused, "new comment")}`}
        </button>
      )}
    </div>
  );
}

interface CommentProps {
  comment: CommentFragment;
  isHost: boolean;
  moderatedPlaceId?: string;
}

const Comment = memo(function Comment({ comment, isHost, moderatedPlaceId }: CommentProps) {
  return (
    <article className="message comment">
      <Avatar user={comment.author} />
      <Byline message={comment}>{isHost && <span className="tag">Host</span>}</Byline>
      <MessageMenu message={comment} moderatedPlaceId={moderatedPlaceId} />
      <Body message={comment} />
    </article>
  );
});

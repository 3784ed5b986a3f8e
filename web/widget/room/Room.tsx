import type { Comment, LiveRoom, Room as RoomDetails } from "parley-client";
import { useStore } from "parley-client/react";
import { memo, useCallback, useEffect, useRef, type ReactNode } from "react";
import { useUi } from "../../ui/context";
import { useIsBlocked } from "../../ui/hooks";
import { Icon } from "../../ui/Icon";
import { showNewest } from "../../ui/list/Scroller";
import { Timeline } from "../../ui/list/Timeline";
import { authorName } from "../../ui/message/Byline";
import { MessageRow } from "../../ui/message/MessageRow";
import { Failure } from "../../ui/Problem";
import { beginAnswer, useAnswers, type Target } from "../../ui/writing/answers";
import { focusComposer } from "../../ui/writing/focus";
import { rulesOf } from "../../ui/writing/rules";
import { Typing } from "../../ui/writing/Typing";
import { Writing } from "../../ui/writing/Writing";
import { Moderation } from "../Moderation";
import { useLink } from "../useLink";
import { Hearts } from "./Hearts";
import { RoomHeader } from "./RoomHeader";
import { useRoom, type RoomName } from "./useRoom";

const cross = "M6 6l12 12M18 6L6 18";

interface Props extends RoomName {
  linkedId: string | undefined;
  /** Goes before the title, and under the box. */
  back?: ReactNode;
  account?: ReactNode;
  /** A moderator gets these controls, or else the plain ones with a link to the console. */
  controls?: (room: RoomDetails) => ReactNode;
  consoleUrl?: string;
}

/** A live room, and the box to write in it. */
export function Room(props: Props) {
  const { t } = useUi();
  const link = useLink(props.linkedId);
  const { room, state, isMissing } = useRoom(props, link?.id);
  const followedRef = useRef(link);
  useEffect(() => {
    if (link && link !== followedRef.current) void room?.goTo({ around: link.id });
    followedRef.current = link;
  }, [room, link]);

  if (room && state?.owner) return <OpenRoom {...props} room={room} state={state} details={state.owner} />;
  if (state?.error && !isMissing) return <Failure error={state.error} onRetry={() => room?.refresh()} />;
  return <p className="empty">{t(isMissing ? "noRoom" : "loading")}</p>;
}

interface OpenProps extends Props {
  room: LiveRoom;
  state: LiveRoom["state"];
  details: RoomDetails;
}

function OpenRoom({ room, state, details, linkedId, back, account, controls, consoleUrl }: OpenProps) {
  const { t, client, viewer } = useUi();
  const standing = useStore(room.standing);
  const { id, settings, host, pinnedComment } = details;
  const { canModerate } = standing;
  const rules = rulesOf(t, client, settings, standing);

  const box = useRef<HTMLDivElement>(null);
  const { anchor } = state;
  useEffect(() => {
    if (anchor.id && anchor.id === linkedId) box.current!.scrollIntoView({ block: "nearest" });
  }, [anchor, linkedId]);

  // A room has one box. Its text moves to another draft when the writer chooses what it answers.
  const plainDraft = `room:${id}`;
  const [answer] = useAnswers(id);
  const draftName = answer?.draftName ?? plainDraft;
  const moveDraft = useCallback(
    (to: string) => {
      const text = client.drafts.state[draftName];
      if (to === draftName) return;
      if (text) client.drafts.append(to, text);
      client.drafts.write(draftName);
      focusComposer(to);
    },
    [client, draftName],
  );
  const onAnswer = useCallback(
    (comment: Comment) => moveDraft(beginAnswer(t, client, id, comment)),
    [t, client, id, moveDraft],
  );

  return (
    <div className="room" part="room" ref={box}>
      <RoomHeader room={room} details={details} isFollowing={state.isFollowing} back={back}>
        {canModerate && controls?.(details)}
      </RoomHeader>
      {canModerate && consoleUrl && <Moderation place={details} consoleUrl={consoleUrl} />}
      {pinnedComment && (
        // A long one scrolls, also by the keyboard.
        <section className="pin" part="pinned" aria-label={t("pinned")} tabIndex={0}>
          <MessageRow
            message={pinnedComment}
            className="compact"
            moderatedPlaceId={canModerate ? id : undefined}
            limit={settings.maxLength}
            isPinned
            details={<span className="tag">{t("pinned")}</span>}
          />
        </section>
      )}
      <Timeline list={room} state={state} label={details.title} whenEmpty={t("nobodyYet")} draftName={draftName}>
        {(comment) => (
          <RoomComment
            key={comment.id}
            comment={comment}
            room={room}
            moderatedPlaceId={canModerate ? id : undefined}
            isByHost={host !== null && comment.author?.id === host.id}
            limit={settings.maxLength}
            isPinned={comment.id === pinnedComment?.id}
            isLinked={comment.id === state.anchor.id}
            onAnswer={rules.refusal ? undefined : onAnswer}
          />
        )}
      </Timeline>
      <Typing activity={room.activity} />
      <footer>
        <Writing
          {...rules}
          to={{ roomId: id }}
          shown={state.items}
          standing={room.standing}
          draftName={draftName}
          label={t("say")}
          format="PLAIN"
          limit={settings.maxLength}
          placeId={id}
          people={[host, ...state.items.map(({ author }) => author)].filter((user) => user !== null).reverse()}
          replyToId={answer?.target.id}
          sendsOnEnter
          isCompact
          tools={<Hearts activity={room.activity} canSend={Boolean(viewer) && !rules.refusal} />}
          onType={() => room.activity.sendTyping()}
          onSent={() => showNewest(room)}
          onCancel={answer && (() => focusComposer(plainDraft))}
        >
          {answer && <Answering target={answer.target} onStop={() => moveDraft(plainDraft)} />}
        </Writing>
        {account}
      </footer>
    </div>
  );
}

interface CommentProps {
  comment: Comment;
  room: LiveRoom;
  moderatedPlaceId: string | undefined;
  limit: number | undefined;
  isByHost: boolean;
  isPinned: boolean;
  isLinked: boolean;
  onAnswer: ((comment: Comment) => void) | undefined;
}

// A busy room renders many times a second, and most of its rows are as they were.
const RoomComment = memo(function RoomComment({ comment, room, isByHost, onAnswer, ...row }: CommentProps) {
  const { t } = useUi();
  // A comment from before there were badges has none.
  const hostTag = (
    <span className="tag" part="tag">
      {t("host")}
    </span>
  );
  return (
    <MessageRow
      {...row}
      message={comment}
      className="compact"
      details={isByHost && !comment.authorBadge && hostTag}
      quote={comment.replyTo && <Quote comment={comment.replyTo} room={room} />}
      menu={onAnswer && <button onClick={() => onAnswer(comment)}>{t("reply")}</button>}
    />
  );
});

function Quote({ comment, room }: { comment: NonNullable<Comment["replyTo"]>; room: LiveRoom }) {
  const { t } = useUi();
  const isBlocked = useIsBlocked(comment.author?.id);
  if (comment.isDeleted) return <p className="answered">{t("deleted")}</p>;
  return (
    <button className="answered" onClick={() => void room.goTo({ around: comment.id })}>
      <strong>{t("to", { name: authorName(t, comment) })}</strong> {!isBlocked && <bdi>{comment.body}</bdi>}
    </button>
  );
}

function Answering({ target: { name, excerpt }, onStop }: { target: Target; onStop: () => void }) {
  const { t } = useUi();
  return (
    <div className="answering">
      <p className="answered">
        <strong>{t("replyTo", { name })}</strong> <bdi>{excerpt}</bdi>
      </p>
      <button className="icon" aria-label={t("stopAnswering", { name })} onClick={onStop}>
        <Icon shape={cross} />
      </button>
    </div>
  );
}

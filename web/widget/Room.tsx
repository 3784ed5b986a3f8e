import { LiveRoom, ParleyError, type Comment, type Message } from "parley-client";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Account } from "./account/Account";
import { useCanSignIn } from "./account/useSignIn";
import { Actions } from "./Actions";
import { useLoaded, useSession, useStore, useTexts } from "./hooks";
import { Moderation } from "./Moderation";
import { Body, Failure, More, Name } from "./parts";
import { session } from "./session";
import { Composer } from "./writing/Composer";
import { refusalOf, Unsent } from "./writing/Unsent";

const retryMs = 10_000;
const atBottomPixels = 4;

const byKey = "query RoomByKey($key: String) { room(key: $key) { id } }";

/** The ID of the room with a key: null while there is none, which may change, as when a show is about to start. */
function useRoomId(key: string | null): string | null | ParleyError | undefined {
  const { client } = useSession();
  const [found, setFound] = useState<string | null | ParleyError>();
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isWanted = true;
    async function find() {
      const outcome = await client.request<{ room: { id: string } | null }>(byKey, { key }).then(
        ({ room }) => room?.id ?? null,
        (error) => ParleyError.from(error),
      );
      if (!isWanted) return;
      setFound(outcome);
      if (typeof outcome !== "string") timer = setTimeout(() => void find(), retryMs);
    }
    if (key) void find();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [client, key]);
  return key ? found : null;
}

export function Room({ id, roomKey, isOverlay }: { id: string | null; roomKey: string | null; isOverlay: boolean }) {
  const t = useTexts();
  const { client } = useSession();
  const found = useRoomId(id ? null : roomKey);
  const roomId = id ?? found;
  const room = useMemo(
    () => (typeof roomId === "string" ? new LiveRoom(client, { id: roomId }) : undefined),
    [client, roomId],
  );
  const state = useLoaded(room);

  if (isOverlay) {
    return (
      <div class="overlay" role="log" aria-label={state?.owner?.title}>
        {state?.items.map((comment) => (
          <div key={comment.id} class="line">
            <Name author={comment.author} /> <Body message={comment} />
          </div>
        ))}
      </div>
    );
  }
  if (room && state?.owner) return <Chat room={room} state={state} owner={state.owner} />;
  if (state?.error) return <Failure error={state.error} onRetry={() => room?.refresh()} />;
  return (
    <p class="note">
      {t(roomId instanceof ParleyError ? "unreachable" : roomId === null || state ? "noRoom" : "loading")}
    </p>
  );
}

type State = LiveRoom["state"];

function Chat({ room, state, owner }: { room: LiveRoom; state: State; owner: NonNullable<State["owner"]> }) {
  const t = useTexts();
  const { viewer } = useSession();
  const canSignIn = useCanSignIn();
  const standing = useStore(room.standing);
  const unsent = useStore(room.outbox).filter(({ messageId }) => !state.items.some(({ id }) => id === messageId));
  const scrollerRef = useRef<HTMLDivElement>(null);
  const { id, settings, pinnedComment } = owner;
  const draftName = `room:${id}`;

  // The box is laid out from its bottom, where scrollTop is zero. Above that, the first row in view is kept still.
  const inViewRef = useRef<[Element, number]>(undefined);
  function remember() {
    const box = scrollerRef.current!;
    const row = [...box.querySelectorAll("article")].find(
      (each) => each.getBoundingClientRect().top >= box.getBoundingClientRect().top,
    );
    inViewRef.current =
      row && box.scrollTop < -atBottomPixels
        ? [row, row.getBoundingClientRect().top - box.getBoundingClientRect().top]
        : undefined;
  }
  useLayoutEffect(() => {
    const box = scrollerRef.current!;
    const [row, top = 0] = inViewRef.current ?? [];
    if (row?.isConnected) box.scrollTop += row.getBoundingClientRect().top - box.getBoundingClientRect().top - top;
  }, [state.items]);

  function onScroll() {
    remember();
    room.setFollowing(scrollerRef.current!.scrollTop >= -atBottomPixels);
  }

  function showNewest() {
    inViewRef.current = undefined;
    scrollerRef.current!.scrollTop = 0;
    if (state.hasNext) void room.goTo("end");
  }

  const line = (comment: Message & Partial<Comment>) => (
    <article key={comment.id} class="line" data-id={comment.id} tabIndex={-1}>
      <Name author={comment.author} />{" "}
      {comment.replyTo?.author && <span class="note">{t("to", { name: comment.replyTo.author.name })}</span>}{" "}
      <Body message={comment} />
      <Actions
        message={comment}
        moderatedPlaceId={standing.canModerate ? id : undefined}
        isPinned={comment.id === pinnedComment?.id}
      />
    </article>
  );
  return (
    <div class="room">
      <h2>{owner.title}</h2>
      {standing.canModerate && <Moderation place={owner} />}
      {pinnedComment && (
        <section class="panel pin" aria-label={t("pinned")} tabIndex={0}>
          {line(pinnedComment)}
        </section>
      )}
      <div
        class="scroller"
        role="log"
        aria-label={owner.title}
        aria-live={state.isFollowing ? "polite" : "off"}
        tabIndex={0}
        ref={scrollerRef}
        onScroll={onScroll}
      >
        <div>
          <More list={room} earlier />
          {state.items.map(line)}
          <More list={room} />
        </div>
      </div>
      {!state.isFollowing && (
        <div class="to-newest">
          <button class="primary" onClick={() => [showNewest(), scrollerRef.current!.focus()]}>
            {state.newCount > 0 ? t("newMessages", { count: state.newCount }) : t("goToNewest")}
          </button>
        </div>
      )}
      <Unsent outbox={room.outbox} messages={unsent} draftName={draftName} />
      {(standing.needsApproval || (settings.requiresApproval && !standing.canModerate)) && (
        <p class="note">{t("needsApproval")}</p>
      )}
      <Composer
        draftName={draftName}
        label={t("say")}
        format="PLAIN"
        people={state.items.flatMap(({ author }) => author ?? []).reverse()}
        placeId={id}
        isInRoom
        refusal={viewer === null && !canSignIn ? t("signInOnSite") : refusalOf(t, settings, standing)}
        onSend={(draft) => {
          showNewest();
          return session.state.client.outbox({ roomId: id }).send(draft);
        }}
      />
      <Account />
    </div>
  );
}

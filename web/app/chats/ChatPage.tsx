import { ArrowLeft, ExternalLink, Mail } from "lucide-react";
import type { Message } from "parley-client";
import { useChat } from "parley-client/react";
import { Link } from "wouter";
import { attempt } from "../api/errors";
import { parley } from "../api/parley";
import { t } from "../language/t";
import { Body } from "../messages/Body";
import { MessageMenu } from "../messages/MessageMenu";
import { Reactions } from "../messages/Reactions";
import { Timeline } from "../messages/Timeline";
import { Typing } from "../messages/Typing";
import { Writing } from "../messages/Writing";
import { setBlocked, useIsBlocked } from "../shell/blocks";
import { Avatar } from "../ui/Avatar";
import { showNewest } from "../ui/Scroller";
import { Pending } from "../ui/states";
import { Time } from "../ui/Time";
import { useReadMarker } from "./useReadMarker";

export function ChatPage({ userId, messageId }: { userId: string; messageId?: string }) {
  const [state, live] = useChat(parley, { userId, position: messageId ? { around: messageId } : "end" });
  const isBlocked = useIsBlocked(userId);
  useReadMarker(live, state);
  const { owner: chat, items } = state;

  if (!chat) return <Pending state={state} onRetry={live.refresh} missing={t("This person does not exist.")} />;
  const name = chat.isErased ? t("Erased user") : chat.with.name;
  return (
    <div className="panel">
      <header>
        <Link className="button icon" href="/chats" aria-label={t("All messages")}>
          <ArrowLeft />
        </Link>
        <Avatar user={chat.with} />
        <h1>{name}</h1>
        <ProfileLink url={chat.with.profileUrl} />
        {!chat.isErased && (
          <button className="quiet" onClick={() => attempt(setBlocked(chat.with, !isBlocked))}>
            {isBlocked ? t("Unblock") : t("Block")}
          </button>
        )}
      </header>
      <Timeline
        list={live}
        state={state}
        label={t("Messages")}
        icon={Mail}
        whenEmpty={t("Only the two of you can read this chat.")}
      >
        {items.map((message) => (
          <Bubble
            key={message.id}
            message={message}
            isOwn={message.author?.id === chat.viewerId}
            isLinked={message.id === state.anchor.id}
          />
        ))}
      </Timeline>
      <Typing activity={live.activity} />
      <footer>
        <Writing
          outbox={live.outbox}
          shown={items}
          draftName={`chat:${userId}`}
          label={t("Message {name}", { name })}
          refusal={chat.isErased ? t("This person has left, and takes no more messages.") : undefined}
          onType={() => live.activity.sendTyping()}
          onSent={() => showNewest(live)}
        />
      </footer>
    </div>
  );
}

/** The address comes from that user's token, so it is a link only if it leads to a web page. */
function ProfileLink({ url }: { url: string | null }) {
  if (!url || !/^https?:\/\//i.test(url)) return null;
  return (
    <a className="button icon" href={url} target="_blank" rel="nofollow noreferrer ugc" aria-label={t("Profile")}>
      <ExternalLink />
    </a>
  );
}

function Bubble({ message, isOwn, isLinked }: { message: Message; isOwn: boolean; isLinked: boolean }) {
  return (
    <article className={isOwn ? "bubble own" : "bubble"} data-id={message.id} aria-current={isLinked}>
      <Body message={message} showsBlocked />
      <Reactions message={message} />
      <small>
        <Time at={message.createdAt} />
        {message.editedAt && ` · ${t("edited")}`}
      </small>
      <MessageMenu message={message} />
    </article>
  );
}

import { ArrowLeft, ExternalLink } from "lucide-react";
import { useChat } from "parley-client/react";
import { Fragment } from "react";
import { Link } from "wouter";
import { Avatar } from "../../ui/Avatar";
import { useIsBlocked } from "../../ui/hooks";
import { showNewest } from "../../ui/list/Scroller";
import { Timeline } from "../../ui/list/Timeline";
import { MessageRow } from "../../ui/message/MessageRow";
import { Typing } from "../../ui/writing/Typing";
import { Writing } from "../../ui/writing/Writing";
import { attempt } from "../api/errors";
import { parley } from "../api/parley";
import { t, uiTexts } from "../language/t";
import { blocks } from "../shell/blocks";
import { Pending } from "../ui/states";
import { useFirstUnread } from "./useFirstUnread";
import { useReadMarker } from "./useReadMarker";

export function ChatPage({ userId, messageId }: { userId: string; messageId?: string }) {
  const [state, live] = useChat(parley, { userId, position: messageId ? { around: messageId } : "end" });
  const isBlocked = useIsBlocked(userId);
  const { firstUnreadId, isShown } = useFirstUnread(live, state, messageId);
  useReadMarker(live, state, isShown);
  const { owner: chat, items } = state;

  if (!chat) return <Pending state={state} onRetry={live.refresh} missing={t("This person does not exist.")} />;
  const name = chat.isErased ? t("Erased user") : chat.with.name;
  const draftName = `chat:${userId}`;
  return (
    <div className="panel">
      <div className="room">
        <header>
          <Link className="button icon" href="/chats" aria-label={t("All messages")}>
            <ArrowLeft />
          </Link>
          <Avatar user={chat.with} />
          <h2 className="title">{name}</h2>
          <ProfileLink url={chat.with.profileUrl} />
          {!chat.isErased && (
            <button className="quiet" onClick={() => attempt(blocks.setBlocked(userId, !isBlocked))}>
              {isBlocked ? t("Unblock") : t("Block")}
            </button>
          )}
        </header>
        <Timeline
          list={live}
          state={state}
          label={t("Messages")}
          draftName={draftName}
          whenEmpty={t("Only the two of you can read this chat.")}
        >
          {(message) => (
            <Fragment key={message.id}>
              {message.id === firstUnreadId && (
                <p className="unread-mark" role="separator" aria-label={uiTexts("unreadFromHere")}>
                  {uiTexts("unreadFromHere")}
                </p>
              )}
              <MessageRow
                message={message}
                className={message.author?.id === chat.viewerId ? "bubble own" : "bubble"}
                showsBlocked
                isLinked={message.id === messageId}
              />
            </Fragment>
          )}
        </Timeline>
        <Typing activity={live.activity} />
        <footer>
          <Writing
            to={{ toUserId: userId }}
            shown={items}
            draftName={draftName}
            sendsOnEnter
            isCompact
            label={t("Message {name}", { name })}
            refusal={chat.isErased ? t("This person has left, and takes no more messages.") : undefined}
            onType={() => live.activity.sendTyping()}
            onSent={() => showNewest(live)}
          />
        </footer>
      </div>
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

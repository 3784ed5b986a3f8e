import { useMutation } from "@apollo/client/react";
import { ArrowLeft, ExternalLink, Mail, SearchX } from "lucide-react";
import { Link } from "wouter";
import { SendDirectMessageDocument, type MessageFragment } from "../gql";
import { Body } from "../messages/Body";
import { Composer, type Draft } from "../messages/Composer";
import { MessageMenu } from "../messages/MessageMenu";
import { Avatar } from "../ui/Avatar";
import { ShowEarlier } from "../ui/More";
import { Empty, Pending } from "../ui/states";
import { Time } from "../ui/Time";
import { useChat } from "./useChat";

export function ChatPage({ userId }: { userId: string }) {
  const query = useChat(userId);
  const [sendDirectMessage] = useMutation(SendDirectMessageDocument);
  const send = ({ body, idempotencyKey }: Draft) =>
    sendDirectMessage({ variables: { input: { toUserId: userId, body, idempotencyKey } } });

  if (!query.data) return <Pending query={query} />;
  const { user, viewer } = query.data;
  if (user?.__typename !== "User") return <Empty icon={SearchX}>This user does not exist.</Empty>;
  const messages = viewer?.chat?.messages;
  return (
    <div className="panel">
      <header>
        <Link className="button icon" href="/chats" aria-label="All messages">
          <ArrowLeft />
        </Link>
        <Avatar user={user} />
        <h1>{user.name}</h1>
        <ProfileLink url={user.profileUrl} />
      </header>
      <div className="from-bottom">
        <div className="bubbles" role="log" aria-label="Messages">
          {messages ? (
            <ShowEarlier pageInfo={messages.pageInfo} query={query} />
          ) : (
            <Empty icon={Mail}>Only the two of you can read this chat.</Empty>
          )}
          {messages?.nodes.map(
            (message) =>
              !message.isDeleted && <Bubble key={message.id} message={message} isOwn={message.author?.id !== userId} />,
          )}
        </div>
      </div>
      <footer>
        <Composer label={`Message ${user.name}`} action="Send" people={[]} onSend={send} />
      </footer>
    </div>
  );
}

/** The address comes from that user's token, so it is a link only if it leads to a web page. */
function ProfileLink({ url }: { url: string | null }) {
  if (!url || !/^https?:\/\//i.test(url)) return null;
  return (
    <a className="button quiet" href={url} target="_blank" rel="nofollow noreferrer ugc">
      <ExternalLink /> Profile
    </a>
  );
}

function Bubble({ message, isOwn }: { message: MessageFragment; isOwn: boolean }) {
  return (
    <article className={isOwn ? "bubble own" : "bubble"}>
      <Body message={message} />
      <small>
        <Time at={message.createdAt} />
        {message.editedAt && " · edited"}
      </small>
      {isOwn && <MessageMenu message={message} />}
    </article>
  );
}

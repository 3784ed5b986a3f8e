import { useApolloClient, useQuery } from "@apollo/client/react";
import { useState } from "react";
import { ConversationDocument, ConversationEventsDocument, TranscriptDocument, type Locale } from "../gql";
import { append } from "../api/lists";
import { useEvents } from "../api/useEvents";
import { Dialog } from "../ui/Dialog";
import { ShowEarlier } from "../ui/More";
import { Pending } from "../ui/states";
import { Reply } from "./Reply";
import { useThread } from "./thread";

export function ConversationDialog({ id, onClose }: { id: string; onClose: () => void }) {
  const [locale, setLocale] = useState<Locale>();
  return (
    <Dialog title="Conversation" onClose={onClose}>
      <div className="segments" role="group" aria-label="View">
        <button aria-pressed={!locale} onClick={() => setLocale(undefined)}>
          Replies
        </button>
        <button aria-pressed={locale === "EN"} onClick={() => setLocale("EN")}>
          Transcript
        </button>
        <button aria-pressed={locale === "ZH"} onClick={() => setLocale("ZH")} lang="zh">
          对话记录
        </button>
      </div>
      {locale ? <Transcript id={id} locale={locale} /> : <Replies id={id} />}
    </Dialog>
  );
}

function Replies({ id }: { id: string }) {
  const { cache } = useApolloClient();
  const { postId } = useThread();
  const query = useQuery(ConversationDocument, { variables: { id } });
  const replies = query.data?.conversation?.replies;

  useEvents(ConversationEventsDocument, { postId, conversationId: id, after: replies?.eventCursor }, (event) => {
    if (event.__typename !== "ReplyAdded") return;
    const reply = event.edge.node;
    append(
      cache,
      { owner: reply.conversation, field: "replies", matches: (args) => !args.includes("includeRoot") },
      reply,
    );
  });

  if (!replies) return <Pending query={query} />;
  return (
    <div className="from-bottom">
      <div className="replies" role="log" aria-label="Replies">
        <ShowEarlier pageInfo={replies.pageInfo} query={query} />
        {replies.nodes.map((reply) => !reply.isDeleted && <Reply key={reply.id} reply={reply} />)}
      </div>
    </div>
  );
}

function Transcript({ id, locale }: { id: string; locale: Locale }) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const query = useQuery(TranscriptDocument, { variables: { id, locale, timeZone } });
  const entries = query.data?.conversation?.transcript;
  if (!entries) return <Pending query={query} />;
  return (
    <ol className="transcript" aria-label="Transcript">
      {entries.map((entry, i) => (
        <li key={i}>{entry}</li>
      ))}
    </ol>
  );
}

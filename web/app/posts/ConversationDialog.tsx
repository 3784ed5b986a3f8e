import { MessagesSquare } from "lucide-react";
import { useConversation } from "parley-client/react";
import { useState } from "react";
import { parley } from "../api/parley";
import { useQuery } from "../api/useQuery";
import { TranscriptDocument, type Locale } from "../gql";
import { t } from "../language/t";
import { targetOf } from "../messages/target";
import { Timeline } from "../messages/Timeline";
import { Dialog } from "../ui/Dialog";
import { showNewest } from "../ui/Scroller";
import { Pending } from "../ui/states";
import { ReplyRow } from "./ReplyRow";
import { ReplyWriting } from "./ReplyWriting";
import { useThreadPage } from "./thread";

/** The conversation that a reply is in, opened at that reply. */
export function ConversationDialog({ replyId, onClose }: { replyId: string; onClose: () => void }) {
  const { post } = useThreadPage();
  const [state, conversation] = useConversation(parley, { replyId });
  const [locale, setLocale] = useState<Locale>();
  const { owner, items } = state;
  const answered = items.find(({ id }) => id === replyId) ?? items.at(-1);
  // A link to the reply that is in the address already changes no address.
  const returnIfLinked = (id: string) => void (id === replyId && conversation.goTo({ around: id }));

  if (owner?.post.id !== post.id) {
    return (
      <Dialog title={t("Conversation")} className="tall" onClose={onClose}>
        <Pending
          state={owner ? { status: "missing" } : state}
          onRetry={conversation.refresh}
          missing={t("This reply does not exist.")}
        />
      </Dialog>
    );
  }
  return (
    <Dialog title={t("Conversation")} className="tall" onClose={onClose}>
      <div className="segments" role="group" aria-label={t("View")}>
        <button aria-pressed={!locale} onClick={() => setLocale(undefined)}>
          {t("Replies")}
        </button>
        <button aria-pressed={locale === "EN"} onClick={() => setLocale("EN")} lang="en">
          Transcript
        </button>
        <button aria-pressed={locale === "ZH"} onClick={() => setLocale("ZH")} lang="zh">
          对话记录
        </button>
      </div>
      {locale ? (
        <Transcript id={owner.id} locale={locale} />
      ) : (
        <>
          <Timeline
            list={conversation}
            state={state}
            label={t("Replies")}
            icon={MessagesSquare}
            whenEmpty={t("No replies yet.")}
          >
            {items.map((reply) => (
              <ReplyRow key={reply.id} reply={reply} isLinked={reply.id === replyId} onFollowLink={returnIfLinked} />
            ))}
          </Timeline>
          {answered && (
            <ReplyWriting shown={items} defaultTarget={targetOf(answered)} onSent={() => showNewest(conversation)} />
          )}
        </>
      )}
    </Dialog>
  );
}

function Transcript({ id, locale }: { id: string; locale: Locale }) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const query = useQuery(TranscriptDocument, { id, locale, timeZone });
  const entries = query.data?.conversation?.transcript;
  if (!entries) return <Pending state={query} onRetry={query.refresh} />;
  return (
    <ol className="transcript" tabIndex={0}>
      {entries.map((entry, i) => (
        <li key={i}>{entry}</li>
      ))}
    </ol>
  );
}

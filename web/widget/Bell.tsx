import { LiveInbox, LiveReminders, type LinkedMessage } from "parley-client";
import { useId, useMemo, useState } from "preact/hooks";
import { useRequest, useSession, useStore, useTexts } from "./hooks";
import { linkTo } from "./page";
import { Failure, More, Problem, Time } from "./parts";

const verbs = { MESSAGE: "sentMessage", REPLY: "answeredYou", MENTION: "mentionedYou", COMMENT: "commented" } as const;

export function Bell() {
  const t = useTexts();
  const id = useId();
  const { client } = useSession();
  const reminders = useStore(useMemo(() => new LiveReminders(client), [client]));
  const [isOpen, setOpen] = useState(false);
  const unread = reminders.reduce((sum, { count }) => sum + count, 0);
  return (
    <>
      <button class="bell" popovertarget={id} aria-label={t("unread", { count: unread })}>
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <path d="M4 17h16l-2-3V9A6 6 0 0 0 6 9v5zM10 21h4" />
        </svg>
        {unread > 0 && <span>{unread > 99 ? "99+" : unread}</span>}
      </button>
      <div id={id} class="inbox" popover="auto" onToggle={({ newState }) => setOpen(newState === "open")}>
        {isOpen && <Inbox urlOf={(kind) => reminders.find((each) => each.kind === kind)?.url} />}
      </div>
    </>
  );
}

/** A comment on a web page is linked to there. */
function pageOf({ id, post }: LinkedMessage): string | undefined {
  return post?.key && /^https?:\/\//i.test(post.key) ? post.key.split("#")[0] + linkTo(id) : undefined;
}

function Inbox({ urlOf }: { urlOf: (kind: string) => string | null | undefined }) {
  const t = useTexts();
  const { client } = useSession();
  const inbox = useMemo(() => new LiveInbox(client, { pageSize: 10 }), [client]);
  const { status, items, error } = useStore(inbox);
  const { run, problem } = useRequest();

  if (status === "failed") return <Failure error={error!} onRetry={inbox.refresh} />;
  if (items.length === 0) return <p class="note">{t(status === "loading" ? "loading" : "nothingYet")}</p>;
  return (
    <>
      <button class="quiet" onClick={() => run(() => inbox.markAllRead())}>
        {t("markAllRead")}
      </button>
      <Problem text={problem} />
      {items.map(({ id, kind, isRead, message }) => (
        <a
          key={id}
          class={isRead ? "item" : "item unread"}
          data-id={id}
          tabIndex={0}
          href={pageOf(message) ?? urlOf(kind) ?? undefined}
          onClick={() => void inbox.markRead([id]).catch(() => undefined)}
        >
          <span class="name">{t(verbs[kind], { name: message.author?.name ?? t("anonymous") })}</span>
          <bdi>{message.body}</bdi>
          <span class="note">
            {!isRead && <span class="tag">{t("new")}</span>} <Time at={message.createdAt} />
          </span>
        </a>
      ))}
      <More list={inbox} />
    </>
  );
}

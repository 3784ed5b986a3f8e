import { MessagesSquare } from "lucide-react";
import type { ConversationPreview } from "parley-client";
import { Link } from "wouter";
import { t } from "../language/t";
import { ReplyRow } from "./ReplyRow";
import { useThreadPage } from "./thread";

/** A conversation's first reply and its newest answers. */
export function Preview({ conversation: { id, root, answers } }: { conversation: ConversationPreview }) {
  const { post } = useThreadPage();
  return (
    <section className="card conversation" data-id={id}>
      <ReplyRow reply={root} revealsOwn />
      {answers.totalCount > 0 && (
        <div className="answers">
          {answers.nodes.map((reply) => (
            <ReplyRow key={reply.id} reply={reply} revealsOwn />
          ))}
          <Link className="button quiet accent" href={`/posts/${post.id}/${root.id}`}>
            <MessagesSquare />{" "}
            {t("View conversation ({count})", { count: answers.totalCount + (root.isDeleted ? 0 : 1) })}
          </Link>
        </div>
      )}
    </section>
  );
}

import { useQuery } from "@apollo/client/react";
import { Link2, MessagesSquare } from "lucide-react";
import { LinkedReplyDocument } from "../gql";
import { Pending } from "../ui/states";
import { Reply } from "./Reply";
import { useThread } from "./thread";

function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
  element?.focus({ preventScroll: true });
}

/** The reply that the address names, below the ones that led to it, however deep in the post it lies. */
export function LinkedReply({ id }: { id: string }) {
  const { postId, viewConversation } = useThread();
  const query = useQuery(LinkedReplyDocument, { variables: { id } });

  if (!query.data) return <Pending query={query} />;
  const reply = query.data.node;
  if (reply?.__typename !== "Reply" || reply.post.id !== postId) {
    return <p className="card notice">The linked reply does not exist.</p>;
  }
  return (
    <section className="card featured" aria-label="Linked reply">
      <p className="label">
        <Link2 /> Linked reply
      </p>
      {reply.ancestors.map((ancestor) => (
        <Reply key={ancestor.id} reply={ancestor} />
      ))}
      <div key={id} className="target" tabIndex={-1} ref={reveal}>
        <Reply reply={reply} />
      </div>
      <button className="quiet accent" onClick={() => viewConversation(reply.conversation.id)}>
        <MessagesSquare /> View conversation
      </button>
    </section>
  );
}

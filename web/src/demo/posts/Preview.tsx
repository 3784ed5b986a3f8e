import { MessagesSquare } from "lucide-react";
import type { PreviewFragment } from "../gql";
import { Reply } from "./Reply";
import { useThread } from "./thread";

/** A conversation's first reply and its two newest. */
export function Preview({ conversation: { id, root, preview } }: { conversation: PreviewFragment }) {
  const { viewConversation } = useThread();
  return (
    <section className="card conversation">
      <Reply reply={root} />
      {preview.totalCount > 0 && (
        <div className="answers">
          {preview.nodes.map((reply) => !reply.isDeleted && <Reply key={reply.id} reply={reply} />)}
          <button className="quiet accent" onClick={() => viewConversation(id)}>
            <MessagesSquare /> View conversation ({preview.totalCount + (root.isDeleted ? 0 : 1)})
          </button>
        </div>
      )}
    </section>
  );
}

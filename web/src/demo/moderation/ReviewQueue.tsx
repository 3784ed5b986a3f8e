import { useMutation, useQuery } from "@apollo/client/react";
import { Check, CircleCheck, Trash2 } from "lucide-react";
import { attempt } from "../api/errors";
import { ApproveMessageDocument, DeleteMessageDocument, ReviewQueueDocument, type ReviewQueueQuery } from "../gql";
import { Body } from "../messages/Body";
import { Byline } from "../messages/Byline";
import { Avatar } from "../ui/Avatar";
import { plural } from "../ui/plural";
import { Empty, Pending } from "../ui/states";

type Item = NonNullable<ReviewQueueQuery["reviewQueue"]>["nodes"][number];

/** The oldest items. Deciding one makes room for the next. No event announces them, so it polls. */
export function ReviewQueue({ placeId }: { placeId?: string }) {
  const query = useQuery(ReviewQueueDocument, {
    variables: { placeId },
    pollInterval: 3000,
    fetchPolicy: "no-cache",
    nextFetchPolicy: "no-cache",
  });
  const queue = query.data?.reviewQueue;

  if (!queue) return <Pending query={query} />;
  if (queue.totalCount === 0) return <Empty icon={CircleCheck}>Nothing to review.</Empty>;
  const rest = queue.totalCount - queue.nodes.length;
  return (
    <div className="rows">
      {queue.nodes.map((item) => (
        <ReviewItem key={item.id} item={item} />
      ))}
      {rest > 0 && <p className="notice">And {rest} more.</p>}
    </div>
  );
}

function ReviewItem({ item: { message, reportCount, reasons } }: { item: Item }) {
  const options = { variables: { id: message.id }, refetchQueries: [ReviewQueueDocument] };
  const [approve] = useMutation(ApproveMessageDocument, options);
  const [remove] = useMutation(DeleteMessageDocument, options);
  const isHeld = "isHeld" in message && message.isHeld;
  return (
    <article className="message">
      <Avatar user={message.author} />
      <Byline message={message}>
        {"room" in message && (
          <span>
            in <bdi>{message.room.title}</bdi>
          </span>
        )}
      </Byline>
      <Body message={message} />
      <p className="reasons">
        <span className="tag">{isHeld ? "Held" : plural(reportCount, "report")}</span> {reasons.join(" · ")}
      </p>
      <footer className="decisions">
        <button onClick={() => attempt(approve())}>
          <Check /> {isHeld ? "Approve" : "Keep"}
        </button>
        <button className="danger" onClick={() => attempt(remove())}>
          <Trash2 /> Delete
        </button>
      </footer>
    </article>
  );
}

import { useMutation } from "@apollo/client/react";
import { Link2, ReplyIcon } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { AddReplyDocument, type ReplyFragment } from "../gql";
import { Body } from "../messages/Body";
import { Byline } from "../messages/Byline";
import { Composer, type Draft } from "../messages/Composer";
import { LikeButton } from "../messages/LikeButton";
import { MessageMenu } from "../messages/MessageMenu";
import { Avatar } from "../ui/Avatar";
import { toast } from "../ui/toast";
import { useThread } from "./thread";

export function Reply({ reply }: { reply: ReplyFragment }) {
  const { postId, canModerate } = useThread();
  const [isAnswering, setAnswering] = useState(false);
  return (
    <article className="message">
      <Avatar user={reply.author} />
      <Byline message={reply}>
        {reply.replyTo && reply.replyToUser && (
          <span>
            to <bdi>{reply.replyToUser.name}</bdi>
          </span>
        )}
      </Byline>
      <MessageMenu message={reply} moderatedPlaceId={canModerate ? postId : undefined}>
        <Link href={`/posts/${postId}/${reply.id}`}>
          <Link2 /> Link to this reply
        </Link>
      </MessageMenu>
      <Body message={reply} />
      {!reply.isDeleted && (
        <footer>
          <LikeButton message={reply} />
          <button className="quiet" aria-expanded={isAnswering} onClick={() => setAnswering(!isAnswering)}>
            <ReplyIcon /> Reply
          </button>
        </footer>
      )}
      {isAnswering && (
        <ReplyComposer
          label={`Reply to ${reply.author?.name ?? "this"}`}
          replyToId={reply.id}
          onSent={() => setAnswering(false)}
        />
      )}
    </article>
  );
}

interface ComposerProps {
  label: string;
  replyToId?: string;
  onSent?: () => void;
}

/** The new reply reaches the page as an event, the same way as everyone else's. */
export function ReplyComposer({ label, replyToId, onSent }: ComposerProps) {
  const { postId } = useThread();
  const [addReply] = useMutation(AddReplyDocument);

  async function send(draft: Draft) {
    const { data } = await addReply({ variables: { input: { ...draft, postId, replyToId } } });
    if (data?.addReply.reply.isHeld) toast("Your reply is waiting for approval.");
    onSent?.();
  }

  return <Composer label={label} action="Send" autoFocus={replyToId !== undefined} onSend={send} />;
}

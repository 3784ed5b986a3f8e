import { MessageCircle } from "lucide-react";
import type { Likes, Message } from "parley-client";
import { Link } from "wouter";
import { t } from "../language/t";
import { Body } from "../messages/Body";
import { Byline } from "../messages/Byline";
import { LikeButton } from "../messages/LikeButton";
import { MessageMenu } from "../messages/MessageMenu";
import { Reactions } from "../messages/Reactions";
import { Avatar } from "../ui/Avatar";

interface Props {
  post: Message & Likes & { replies: { totalCount: number } };
  canModerate: boolean;
}

export function PostCard({ post, canModerate }: Props) {
  return (
    <article className="card message post" data-id={post.id}>
      <Avatar user={post.author} />
      <Byline message={post} />
      <MessageMenu message={post} moderatedPlaceId={canModerate ? post.id : undefined} />
      <Body message={post} />
      <Reactions message={post} />
      <footer>
        {!post.isDeleted && <LikeButton message={post} />}
        <Link className="button quiet" href={`/posts/${post.id}`}>
          <MessageCircle /> {t("{count} reply|{count} replies", { count: post.replies.totalCount })}
        </Link>
      </footer>
    </article>
  );
}

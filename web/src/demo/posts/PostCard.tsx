import { MessageCircle } from "lucide-react";
import { Link } from "wouter";
import type { PostFragment } from "../gql";
import { Body } from "../messages/Body";
import { Byline } from "../messages/Byline";
import { LikeButton } from "../messages/LikeButton";
import { MessageMenu } from "../messages/MessageMenu";
import { Avatar } from "../ui/Avatar";
import { plural } from "../ui/plural";

export function PostCard({ post }: { post: PostFragment }) {
  return (
    <article className="card message post">
      <Avatar user={post.author} />
      <Byline message={post} />
      <MessageMenu message={post} moderatedPlaceId={post.viewerCanModerate ? post.id : undefined} />
      <Body message={post} />
      <footer>
        {!post.isDeleted && <LikeButton message={post} />}
        <Link className="button quiet" href={`/posts/${post.id}`}>
          <MessageCircle /> {plural(post.replies.totalCount, "reply", "replies")}
        </Link>
      </footer>
    </article>
  );
}

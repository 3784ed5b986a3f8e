import { useMutation } from "@apollo/client/react";
import { Heart } from "lucide-react";
import { attempt } from "../api/errors";
import { SetLikedDocument, type PostFragment, type ReplyFragment } from "../gql";
import { useViewer } from "../shell/viewer";

export function LikeButton({ message }: { message: PostFragment | ReplyFragment }) {
  const viewer = useViewer();
  const [setLiked] = useMutation(SetLikedDocument);
  const { __typename, id, likeCount, viewerHasLiked } = message;

  function toggle() {
    const liked = !viewerHasLiked;
    const expected = { __typename, id, viewerHasLiked: liked, likeCount: likeCount + (liked ? 1 : -1) };
    attempt(
      setLiked({
        variables: { messageId: id, liked },
        optimisticResponse: { setLiked: { __typename: "SetLikedPayload", message: expected } },
      }),
    );
  }

  return (
    <button className="quiet like" aria-pressed={viewerHasLiked} disabled={!viewer} onClick={toggle}>
      <Heart />
      <span className="visually-hidden">Like</span> {likeCount > 0 && likeCount}
    </button>
  );
}

import { Heart } from "lucide-react";
import { setLiked, type Likes, type Message } from "parley-client";
import { attempt } from "../api/errors";
import { parley } from "../api/parley";
import { t } from "../language/t";
import { askToSignIn } from "../shell/SignInDialog";
import { useViewer } from "../shell/viewer";

export function LikeButton({ message }: { message: Message & Likes }) {
  const { likeCount, viewerHasLiked } = message;
  const toggle = useViewer() ? () => attempt(setLiked(parley, message, !viewerHasLiked)) : askToSignIn;
  return (
    <button className="quiet like" aria-pressed={viewerHasLiked} onClick={toggle}>
      <Heart />
      <span className="visually-hidden">{t("Like")}</span> {likeCount > 0 && likeCount}
    </button>
  );
}

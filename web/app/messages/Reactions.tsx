import { setReaction, type Message } from "parley-client";
import { attempt } from "../api/errors";
import { parley } from "../api/parley";
import { t } from "../language/t";
import { askToSignIn } from "../shell/SignInDialog";
import { useViewer } from "../shell/viewer";

const offered = ["👍", "❤️", "😂", "😮", "😢", "🎉"];

const hasReacted = ({ reactions }: Message, emoji: string) =>
  reactions?.some((each) => each.emoji === emoji && each.viewerHasReacted) ?? false;

const toggle = (message: Message, emoji: string) =>
  attempt(setReaction(parley, message.id, emoji, !hasReacted(message, emoji)));

export function Reactions({ message }: { message: Message }) {
  const viewer = useViewer();
  if (!message.reactions?.length) return null;
  return (
    <div className="reactions" role="group" aria-label={t("Reactions")}>
      {message.reactions.map(({ emoji, count, viewerHasReacted }) => (
        <button
          key={emoji}
          aria-pressed={viewerHasReacted}
          onClick={viewer ? () => toggle(message, emoji) : askToSignIn}
        >
          {emoji} {count}
        </button>
      ))}
    </div>
  );
}

export function ReactionPicker({ message }: { message: Message }) {
  return (
    <div className="picker" role="group" aria-label={t("React")}>
      {offered.map((emoji) => (
        <button
          key={emoji}
          className="icon"
          aria-pressed={hasReacted(message, emoji)}
          onClick={() => toggle(message, emoji)}
        >
          {emoji}
        </button>
      ))}
    </div>
  );
}

import type { Activity } from "parley-client";
import { useStore } from "parley-client/react";
import { t } from "../language/t";
import { useViewer } from "../shell/viewer";

/** It keeps its height while nobody types, so that the messages above it stay still. */
export function Typing({ activity }: { activity: Activity }) {
  const viewer = useViewer();
  const [first, ...others] = useStore(activity).typing.filter(({ id }) => id !== viewer?.user.id);
  return (
    <p className="typing">
      {first &&
        (others.length > 0
          ? t("{name} and others are typing…", { name: first.name })
          : t("{name} is typing…", { name: first.name }))}
    </p>
  );
}

import { Heart } from "lucide-react";
import type { Activity } from "parley-client";
import { useEffect, useState } from "react";
import { t } from "../language/t";

const maxAtOnce = 8;
const maxShown = 24;

let made = 0;

/** A button that sends a heart, from which everyone's hearts rise. */
export function Hearts({ activity, canSend }: { activity: Activity; canSend: boolean }) {
  const [hearts, setHearts] = useState<number[]>([]);

  useEffect(() => {
    let seen = activity.state.signals;
    return activity.subscribe(({ signals }) => {
      const count = signals === seen ? 0 : (signals.find(({ kind }) => kind === "heart")?.count ?? 0);
      seen = signals;
      const fresh = Array.from({ length: Math.min(count, maxAtOnce) }, () => made++);
      if (count > 0) setHearts((shown) => [...shown, ...fresh].slice(-maxShown));
    });
  }, [activity]);

  return (
    <div className="hearts">
      {hearts.map((heart) => (
        <Heart
          key={heart}
          style={{ marginLeft: ((heart * 17) % 40) - 28, animationDelay: `${(heart % maxAtOnce) * 50}ms` }}
          onAnimationEnd={() => setHearts((shown) => shown.filter((each) => each !== heart))}
        />
      ))}
      {canSend && (
        <button className="icon" aria-label={t("Send a heart")} onClick={() => activity.send("heart")}>
          <Heart />
        </button>
      )}
    </div>
  );
}

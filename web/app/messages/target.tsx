import { X } from "lucide-react";
import type { Message } from "parley-client";
import { useDraft } from "parley-client/react";
import { parley } from "../api/parley";
import { t } from "../language/t";
import { authorName } from "./Byline";
import { focusComposer } from "./SkipToComposer";

/** The reply or comment that a message box answers. */
export interface Target {
  id: string;
  conversationId?: string;
  name: string;
  excerpt: string;
}

export function targetOf(message: Message & { conversation?: { id: string } }): Target {
  return {
    id: message.id,
    conversationId: message.conversation?.id,
    name: authorName(message),
    excerpt: message.body.slice(0, 100),
  };
}

/** It is kept with the text, so that a reload does not send that elsewhere. */
export function setTarget(placeId: string, target?: Target): void {
  parley.drafts.write(`target:${placeId}`, target && JSON.stringify(target));
}

export function useTarget(placeId: string): Target | undefined {
  const [json] = useDraft(parley, `target:${placeId}`);
  return json ? (JSON.parse(json) as Target) : undefined;
}

export function TargetHint({ placeId, target: { name, excerpt } }: { placeId: string; target: Target }) {
  return (
    <p className="hint target">
      <span>
        <strong>{t("Reply to {name}", { name })}</strong> <bdi>{excerpt}</bdi>
      </span>
      <button
        className="icon"
        aria-label={t("Stop answering {name}", { name })}
        onClick={({ currentTarget }) => {
          focusComposer(currentTarget);
          setTarget(placeId);
        }}
      >
        <X />
      </button>
    </p>
  );
}

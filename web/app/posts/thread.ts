import type { LiveThread, Post, Reply } from "parley-client";
import { useDraft } from "parley-client/react";
import { createContext, use } from "react";
import { parley } from "../api/parley";
import { authorName } from "../messages/Byline";

/** What every reply on a post's page needs to know of that page. */
interface ThreadPage {
  thread: LiveThread;
  post: Post;
  canModerate: boolean;
  takesAnswers: boolean;
}

export const ThreadContext = createContext<ThreadPage | null>(null);

export function useThreadPage(): ThreadPage {
  return use(ThreadContext)!;
}

export interface Target {
  id: string;
  conversationId: string;
  name: string;
  excerpt: string;
}

export function targetOf(reply: Reply): Target {
  return {
    id: reply.id,
    conversationId: reply.conversation.id,
    name: authorName(reply),
    excerpt: reply.body.slice(0, 100),
  };
}

/** The reply that the message box answers. It is kept with the text, so that a reload does not send that elsewhere. */
export function useTarget(postId: string): [Target | undefined, (target?: Target) => void] {
  const [json, setJson] = useDraft(parley, `target:${postId}`);
  return [json ? (JSON.parse(json) as Target) : undefined, (target) => setJson(target && JSON.stringify(target))];
}

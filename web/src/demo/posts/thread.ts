import { createContext, use } from "react";

/** What every reply on a post's page needs to know of that page. */
interface Thread {
  postId: string;
  canModerate: boolean;
  viewConversation: (id: string) => void;
}

export const ThreadContext = createContext<Thread | null>(null);

export function useThread(): Thread {
  return use(ThreadContext)!;
}

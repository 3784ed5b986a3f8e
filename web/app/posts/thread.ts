import type { LiveThread, Post } from "parley-client";
import { createContext, use } from "react";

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

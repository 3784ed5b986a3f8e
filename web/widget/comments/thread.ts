import type { Draft, LiveThread, Mention, Post } from "parley-client";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** The comment that the reader is answering. */
export interface Target {
  id: string;
  conversationId: string;
  name: string;
}

/** What the parts of one page's comments share. */
export interface ThreadPage {
  thread: LiveThread;
  post: Post | undefined;
  /** Tells this page's drafts from another's. */
  draftName: string;
  people: Mention[];
  linkedId: string | undefined;
  canModerate: boolean;
  refusal: string | undefined;
  target: Target | undefined;
  setTarget: (target?: Target) => void;
  send: (draft: Draft) => boolean;
}

export const ThreadContext = createContext<ThreadPage>(undefined as never);

export const useThreadPage = () => useContext(ThreadContext);

/** Calls `read` every so often while the page is visible, and when it becomes so, until the returned function is called. */
export function poll(read: () => unknown, everyMs: number): () => void {
  const page = globalThis.document as Document | undefined;
  const readIfVisible = () => void (page?.hidden || read());
  const timer = setInterval(readIfVisible, everyMs);
  page?.addEventListener("visibilitychange", readIfVisible);
  return () => {
    clearInterval(timer);
    page?.removeEventListener("visibilitychange", readIfVisible);
  };
}

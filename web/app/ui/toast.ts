import { Value } from "parley-client";

export const currentToast = new Value("");

let timer: ReturnType<typeof setTimeout> | undefined;

export function toast(text: string): void {
  currentToast.set(text);
  clearTimeout(timer);
  timer = setTimeout(() => currentToast.set(""), 5000);
}

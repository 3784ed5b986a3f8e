import { makeVar } from "@apollo/client";

export const currentToast = makeVar("");

let timer: ReturnType<typeof setTimeout> | undefined;

export function toast(text: string) {
  currentToast(text);
  clearTimeout(timer);
  timer = setTimeout(() => currentToast(""), 5000);
}

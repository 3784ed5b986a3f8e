import { locale } from "../language/t";

const full = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "medium" });
const today = new Intl.DateTimeFormat(locale, { timeStyle: "short" });
const otherDay = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });

/** The local time of day, with the date unless it is today. */
export function formatTime(at: string): string {
  const date = new Date(at);
  return (date.toDateString() === new Date().toDateString() ? today : otherDay).format(date);
}

export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={full.format(new Date(at))}>
      {formatTime(at)}
    </time>
  );
}

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useRequest, useTexts } from "./hooks";
import { Problem } from "./parts";

interface Props {
  action: string;
  onSubmit: (fields: Partial<Record<string, string>>) => Promise<unknown>;
  onCancel?: () => void;
  children?: ComponentChildren;
}

/** A few fields that appear where they were asked for, and take the focus. */
export function Form({ action, onSubmit, onCancel, children }: Props) {
  const t = useTexts();
  const form = useRef<HTMLFormElement>(null);
  const { run, isBusy, problem } = useRequest();
  useLayoutEffect(() => form.current!.querySelector<HTMLElement>("input, button")!.focus(), []);

  function submit(event: Event) {
    event.preventDefault();
    run(() => onSubmit(Object.fromEntries(new FormData(form.current!)) as Record<string, string>));
  }

  return (
    <form class="fields" ref={form} onSubmit={submit}>
      {children}
      <div class="row">
        <button class="primary" aria-disabled={isBusy}>
          {isBusy ? t("working") : action}
        </button>
        {onCancel && (
          <button type="button" onClick={onCancel}>
            {t("cancel")}
          </button>
        )}
      </div>
      <Problem text={problem} />
    </form>
  );
}

import { useEffect, useState } from "react";
import { explain } from "../api/errors";
import { parley } from "../api/parley";
import { PreviewDocument } from "../gql";
import { t } from "../language/t";
import { Body } from "./Body";

const typingPauseMs = 250;

/** A text as the server will show it. */
export function MarkdownPreview({ text }: { text: string }) {
  const [shown, setShown] = useState<{ bodyHtml: string; problem?: string }>({ bodyHtml: "" });
  useEffect(() => {
    let isWanted = true;
    const read = () =>
      void parley.request(PreviewDocument, { body: text }).then(
        ({ preview }) => isWanted && setShown({ bodyHtml: preview }),
        (error) => isWanted && setShown({ bodyHtml: "", problem: explain(error) }),
      );
    const timer = setTimeout(read, typingPauseMs);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [text]);

  return (
    <section className="preview" aria-label={t("Preview")} tabIndex={0}>
      {shown.problem ?? <Body message={shown} />}
    </section>
  );
}

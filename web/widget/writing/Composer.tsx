import { splitMentions, type BodyFormat, type Draft, type Mention } from "parley-client";
import { useEffect, useState } from "preact/hooks";
import { useSignIn } from "../account/useSignIn";
import { explain, useDraft, useRequest, useSession, useTexts } from "../hooks";
import { Body, Problem } from "../parts";
import { session } from "../session";
import { TextField } from "./TextField";

const maxLength = { message: 10_000, roomComment: 500 };
const maxChosen = 20;
const typingPauseMs = 250;

export interface ComposerProps {
  /** The text is kept under this name until it is sent. */
  draftName: string;
  label: string;
  action?: string;
  format: BodyFormat;
  /** Who is likely to be mentioned. */
  people: Mention[];
  placeId?: string;
  isInRoom?: boolean;
  takesFocus?: boolean;
  /** Why the reader cannot write here now. */
  refusal?: string;
  /** Returns whether an outbox took the message, or else a request for which the text is held until it succeeds. */
  onSend: (draft: Draft) => boolean | Promise<unknown>;
  onCancel?: () => void;
}

export function Composer(props: ComposerProps) {
  const { draftName, action, format, isInRoom, refusal, onSend, onCancel } = props;
  const t = useTexts();
  const [text = "", setText] = useDraft(draftName);
  const [chosen, setChosen] = useState<Mention[]>([]);
  const [wantsPreview, setWantsPreview] = useState(false);
  const [isFull, setFull] = useState(false);
  const [whenSignedIn, signInForm] = useSignIn();
  const { run, isBusy, problem } = useRequest();

  const people = [...chosen, ...props.people];
  const limit = isInRoom ? maxLength.roomComment : maxLength.message;
  const excess = text.length > limit ? [...new Intl.Segmenter().segment(text)].length - limit : 0;
  const canSend = text.trim() !== "" && excess <= 0 && !refusal && !isBusy;

  function send() {
    // A guest may have gone on typing while they signed in.
    const body = session.state.client.drafts.state[draftName];
    if (!body) return;
    const outcome = onSend({ body, format, knownUsers: splitMentions(body, people).flatMap(({ user }) => user ?? []) });
    setFull(!outcome);
    if (outcome === true) setText(undefined);
    else if (outcome) run(() => outcome.then(() => setText(undefined)));
  }

  function submit(event: Event) {
    event.preventDefault();
    (event.currentTarget as Element).querySelector("textarea")!.focus();
    if (canSend) whenSignedIn(send);
  }

  return (
    <>
      <p class="note" role="status">
        {refusal}
      </p>
      {/* What was typed before a lock or a ban stays in view. */}
      {(!refusal || text) && (
        <form class="composer" onSubmit={submit}>
          <TextField
            {...props}
            value={text}
            people={people}
            sendsOnEnter={isInRoom}
            onChange={setText}
            onPick={(person) => setChosen([person, ...chosen].slice(0, maxChosen))}
          />
          {wantsPreview && canSend && <Preview text={text} />}
          <div class="row">
            <button class="primary" aria-disabled={!canSend}>
              {action ?? t("send")}
            </button>
            {format === "MARKDOWN" && (
              <button type="button" aria-pressed={wantsPreview} onClick={() => setWantsPreview(!wantsPreview)}>
                {t("preview")}
              </button>
            )}
            {onCancel && (
              <button type="button" onClick={onCancel}>
                {t("cancel")}
              </button>
            )}
          </div>
        </form>
      )}
      <Problem text={excess > 0 ? t("tooLong", { count: excess }) : isFull ? t("tooFast") : problem} />
      {signInForm}
    </>
  );
}

const preview = "query Preview($body: String!) { preview(body: $body) }";

function Preview({ text }: { text: string }) {
  const t = useTexts();
  const { client } = useSession();
  const [shown, setShown] = useState<{ bodyHtml: string; error?: unknown }>({ bodyHtml: "" });
  useEffect(() => {
    let isWanted = true;
    const read = () =>
      void client.request<{ preview: string }>(preview, { body: text }).then(
        (answer) => isWanted && setShown({ bodyHtml: answer.preview }),
        (error: unknown) => isWanted && setShown({ bodyHtml: "", error }),
      );
    const timer = setTimeout(read, typingPauseMs);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [client, text]);

  return (
    <section class="panel" aria-label={t("preview")}>
      {shown.error ? explain(t, shown.error) : <Body message={shown} />}
    </section>
  );
}

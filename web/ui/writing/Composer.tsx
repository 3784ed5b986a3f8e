import { splitMentions, type BodyFormat, type Draft, type Mention, type ParleyClient } from "parley-client";
import { useDraft } from "parley-client/react";
import { useEffect, useLayoutEffect, useRef, useState, type ReactNode, type SyntheticEvent } from "react";
import { useUi } from "../context";
import { useRequest } from "../hooks";
import { lazy } from "../lazy";
import { Problem } from "../Problem";
import { useCanSignIn, useSignIn } from "../useSignIn";
import type { WritingRules } from "./rules";
import { TextField } from "./TextField";
import { usePreparedUnsent } from "./Unsent";

const Preview = lazy(async () => (await import("./Preview")).Preview, { isQuiet: true });
const PictureButton = lazy(async () => (await import("./PictureButton")).PictureButton, { isOptional: true });

const maxLength = 10_000;
const maxChosen = 20;

export interface ComposerProps extends WritingRules {
  /** The text is kept under this name until it is sent. */
  draftName: string;
  label: string;
  /** Shown above the box. */
  hint?: ReactNode;
  /** It may be put elsewhere on the page while someone types, and must then take their focus along. */
  mayMove?: boolean;
  action?: string;
  format?: BodyFormat;
  /** The most characters, where the place allows fewer than usual. */
  limit?: number;
  /** Who is likely to be mentioned. Without it, nobody can be. */
  people?: Mention[];
  /** The post or room, whose writers are suggested first. */
  placeId?: string;
  /** Otherwise Enter starts a new line, and sends with Ctrl or Cmd. */
  sendsOnEnter?: boolean;
  /** One line beside its button, as in a room. */
  isCompact?: boolean;
  /** More buttons, beside the one that sends. */
  tools?: ReactNode;
  onType?: () => void;
  /** Returns whether an outbox took the message, or else a request for which the text is held until it succeeds. */
  onSend: (draft: Draft, client: ParleyClient) => boolean | Promise<unknown>;
  /** For a box that is open for as long as it has a draft, even an empty one. The draft is gone when this is called. */
  onCancel?: () => void;
}

/** The box in which every message is written and edited. */
export function Composer(props: ComposerProps) {
  const { draftName, format, limit = maxLength, isCompact, onType, onSend, onCancel } = props;
  const { t, client, viewer } = useUi();
  const [text = "", setText] = useDraft(client, draftName);
  const [chosen, setChosen] = useState<Mention[]>([]);
  const [wantsPreview, setWantsPreview] = useState(false);
  const [isFull, setFull] = useState(false);
  // What uploads pictures is loaded only for someone who turns to the box.
  const [isApproached, setApproached] = useState(false);
  const approach = () => setApproached(true);
  const canSignIn = useCanSignIn();
  const [whenSignedIn, signInForm] = useSignIn();
  const { run, isBusy, problem } = useRequest();
  const uploads = useRequest();
  // The client of whoever pressed Send during an upload. A login that ends or changes meanwhile calls the sending off.
  const [waitingSender, setWaitingSender] = useState<ParleyClient>();
  const sendsAfterUpload = waitingSender === client;
  usePreparedUnsent(text !== "");
  const waitSeconds = useSecondsUntil(props.waitUntil);

  const refusal = props.refusal ?? (viewer === null && !canSignIn ? t("signInOnSite") : undefined);
  const people = props.people && [...chosen, ...props.people];
  const excess = text.length > limit ? [...new Intl.Segmenter().segment(text)].length - limit : 0;
  const hasText = text.trim() !== "";
  const isValid = (hasText || uploads.isBusy) && excess <= 0;
  const canSend = isValid && !refusal && !isBusy && waitSeconds === 0;

  function send(signedIn: ParleyClient) {
    // A guest may go on typing while they sign in. But the user may have an older draft too, which they must see first.
    const body = signedIn.drafts.state[draftName];
    if (!body?.startsWith(text)) return;
    const knownUsers = people && splitMentions(body, people).flatMap(({ user }) => user ?? []);
    const outcome = onSend({ body, format, knownUsers }, signedIn);
    const forget = () => signedIn.drafts.write(draftName);
    setFull(!outcome);
    setWantsPreview(false);
    if (outcome === true) forget();
    else if (outcome) run(() => outcome.then(forget));
  }

  function submit(event: SyntheticEvent<HTMLFormElement>) {
    event.preventDefault();
    event.currentTarget.querySelector("textarea")!.focus();
    if (!canSend) return;
    if (uploads.isBusy) setWaitingSender(client);
    else whenSignedIn(send);
  }

  useOnFinish(uploads.isBusy, () => {
    setWaitingSender(undefined);
    if (sendsAfterUpload && canSend && !uploads.problem) send(client);
  });

  function change(typed: string) {
    setText(typed || (onCancel ? "" : undefined));
    // Someone who types on must not have half a sentence sent.
    setWaitingSender(undefined);
    if (uploads.problem) uploads.dismiss();
    if (typed && viewer && !refusal) onType?.();
  }

  function cancel() {
    setText(undefined);
    onCancel?.();
  }

  return (
    <div className="writing" part="composer">
      <div role="status">
        {refusal && <p className="refusal">{refusal}</p>}
        {!refusal && props.needsApproval && <p className="note">{t("needsApproval")}</p>}
        {sendsAfterUpload && <p className="note">{t("sendsAfterUpload")}</p>}
      </div>
      {props.hint && <p className="note">{props.hint}</p>}
      {/* What was typed before a lock or a ban stays in view. */}
      {(!refusal || text || onCancel) && (
        <form
          className={isCompact ? "composer compact" : "composer"}
          onSubmit={submit}
          onFocusCapture={approach}
          onPointerEnter={approach}
          onDragEnter={approach}
        >
          <TextField
            {...props}
            value={text}
            people={people}
            isReadOnly={isBusy}
            onChange={change}
            onPick={(person) => setChosen((earlier) => [person, ...earlier].slice(0, maxChosen))}
            onEscape={onCancel && !text ? cancel : undefined}
          />
          {wantsPreview && hasText && isValid && <Preview text={text} />}
          <div className="toolbar">
            {format === "MARKDOWN" && (
              <button
                type="button"
                className="quiet"
                aria-pressed={wantsPreview}
                onClick={() => setWantsPreview(!wantsPreview)}
              >
                {t("preview")}
              </button>
            )}
            {format === "MARKDOWN" && viewer && isApproached && (
              <PictureButton draftName={draftName} run={uploads.run} />
            )}
            {props.tools}
            <span className="gap" />
            {onCancel && !isCompact && (
              <button type="button" className="quiet" onClick={cancel}>
                {t("cancel")}
              </button>
            )}
            <button className="primary" part="button" aria-disabled={!canSend || sendsAfterUpload}>
              {waitSeconds > 0 ? t("wait", { count: waitSeconds }) : (props.action ?? t("send"))}
            </button>
          </div>
        </form>
      )}
      <Problem
        text={excess > 0 ? t("tooLong", { count: excess }) : isFull ? t("tooFast") : (problem ?? uploads.problem)}
      />
      {signInForm}
    </div>
  );
}

/** Calls `onFinish` once the component has rendered with the outcome of some work. */
function useOnFinish(isBusy: boolean, onFinish: () => void): void {
  const wasBusyRef = useRef(false);
  useLayoutEffect(() => {
    if (wasBusyRef.current && !isBusy) onFinish();
    wasBusyRef.current = isBusy;
  });
}

function useSecondsUntil(time: number | undefined): number {
  const { client } = useUi();
  const [, tick] = useState({});
  const leftMs = Math.max(0, (time ?? 0) - client.now());
  useEffect(() => {
    const timer = leftMs > 0 ? setTimeout(() => tick({}), leftMs % 1000 || 1000) : undefined;
    return () => clearTimeout(timer);
  });
  return Math.ceil(leftMs / 1000);
}

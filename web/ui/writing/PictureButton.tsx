import { uploadImage } from "parley-client";
import { useEffect, useRef, useState } from "react";
import { useUi } from "../context";
import { Icon } from "../Icon";
import { useCanUpload } from "./useCanUpload";

const picture = "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15.5 9h.01";

export const pictureTypes = "image/jpeg,image/png,image/gif,image/webp";

/** A file's name as a picture's description, which its writer can change. Cameras and clipboards give names that say nothing. */
function wordsIn(fileName: string): string | undefined {
  const words = fileName
    .replace(/\.\w+$/, "")
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
    .trim();
  return /\d{3}|^(image)?$/i.test(words) ? undefined : words;
}

interface Props {
  draftName: string;
  /** The box's own way to run a request, so that it shows a failure and waits for the pictures before it sends. */
  run: (request: () => Promise<unknown>) => void;
}

/** Uploads the pictures that are picked with it, or pasted or dropped into its box, and adds them to the draft. */
export function PictureButton({ draftName, run }: Props) {
  const { t, client } = useUi();
  const input = useRef<HTMLInputElement>(null);
  const [progress, setProgress] = useState<number>();
  /** The pictures of the upload that is running. Those that are added meanwhile join it. */
  const queueRef = useRef<File[]>([]);
  const isAllowed = useCanUpload();

  async function upload(files: File[]) {
    try {
      for (const [i, file] of files.entries()) {
        setProgress(i / files.length);
        const { url } = await uploadImage(client, file, (share) => setProgress((i + share) / files.length));
        client.drafts.append(draftName, `![${wordsIn(file.name) ?? t("picture")}](${url})`);
      }
    } finally {
      queueRef.current = [];
      setProgress(undefined);
    }
  }

  function take(list: FileList | null | undefined) {
    const files = queueRef.current;
    const isRunning = files.length > 0;
    files.push(...(list ?? []));
    if (!isRunning && files.length > 0) run(() => upload(files));
  }

  useEffect(() => {
    const box = input.current?.form;
    const listening = new AbortController();
    const { signal } = listening;
    function takeFrom(event: Event, data: DataTransfer | null) {
      // What is copied from a document often has a picture of itself beside its text.
      if (!data?.files.length || (event.type === "paste" && data.types.includes("text/rtf"))) return;
      event.preventDefault();
      take(data.files);
    }
    box?.addEventListener("paste", (event) => takeFrom(event, event.clipboardData), { signal });
    box?.addEventListener("drop", (event) => takeFrom(event, event.dataTransfer), { signal });
    box?.addEventListener(
      "dragover",
      (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
      { signal },
    );
    return () => listening.abort();
  });

  if (!isAllowed) return null;
  return (
    <>
      <button
        type="button"
        className="icon"
        aria-label={t("addPicture")}
        title={t("addPicture")}
        onClick={() => input.current!.click()}
      >
        <Icon shape={picture} />
      </button>
      <input
        ref={input}
        type="file"
        accept={pictureTypes}
        multiple
        hidden
        onChange={({ currentTarget }) => {
          take(currentTarget.files);
          currentTarget.value = "";
        }}
      />
      {progress !== undefined && <progress aria-label={t("uploading")} value={progress} />}
    </>
  );
}

import { parley } from "../api/parley";
import { useQuery } from "../api/useQuery";
import {
  AddToSpaceDocument,
  CreateSpaceDocument,
  SiteSpacesDocument,
  UpdateSpaceDocument,
  type SpaceFragment,
} from "../gql";
import { t } from "../language/t";
import { changedFields } from "../moderation/changedFields";
import { FormDialog, type Fields } from "../ui/FormDialog";
import type { DialogProps } from "../ui/showDialog";
import { toast } from "../ui/toast";

interface Props extends DialogProps {
  onSaved: () => void;
}

export function NewSpaceDialog({ onSaved, onClose }: Props) {
  async function create({ key = "", name = "", isPrivate, onlyMembersWrite }: Fields) {
    const input = { key, name, isPrivate: Boolean(isPrivate), onlyMembersWrite: Boolean(onlyMembersWrite) };
    const { space } = (await parley.request(CreateSpaceDocument, { input })).createSpace;
    if (space && (space.name !== name.trim() || space.isPrivate !== input.isPrivate))
      toast(t("“{name}” has that key already.", { name: space.name }));
    onSaved();
  }

  return (
    <FormDialog title={t("New space")} action={t("Create")} onSubmit={create} onClose={onClose}>
      <SpaceFields />
      <label className="check">
        <input name="isPrivate" type="checkbox" /> {t("Private: only members see it. This cannot be changed.")}
      </label>
      <label>
        {t("Key, by which your site finds it")} <input name="key" required />
      </label>
    </FormDialog>
  );
}

export function SpaceDialog({ space, onSaved, onClose }: Props & { space: SpaceFragment }) {
  async function save({ name = "", onlyMembersWrite }: Fields) {
    const changed = changedFields(
      { name: space.name, onlyMembersWrite: space.onlyMembersWrite },
      { name, onlyMembersWrite: Boolean(onlyMembersWrite) },
    );
    await parley.request(UpdateSpaceDocument, { input: { spaceId: space.id, ...changed } });
    onSaved();
  }

  return (
    <FormDialog title={t("Settings")} action={t("Save")} onSubmit={save} onClose={onClose}>
      <SpaceFields space={space} />
    </FormDialog>
  );
}

function SpaceFields({ space }: { space?: SpaceFragment }) {
  return (
    <>
      <label>
        {t("Name")} <input name="name" defaultValue={space?.name} maxLength={200} required />
      </label>
      <label className="check">
        <input name="onlyMembersWrite" type="checkbox" defaultChecked={space?.onlyMembersWrite} />{" "}
        {t("Only members can write here.")}
      </label>
    </>
  );
}

export function AddToSpaceDialog({ placeId, onSaved, onClose }: Props & { placeId: string }) {
  const spaces = useQuery(SiteSpacesDocument, { first: 100 }).data?.places?.edges.map(({ node }) => node) ?? [];
  const add = ({ spaceId = "" }: Fields) =>
    parley.request(AddToSpaceDocument, { input: { spaceId, placeIds: [placeId] } }).then(onSaved);
  return (
    <FormDialog title={t("Put in a space")} action={t("Add")} onSubmit={add} onClose={onClose}>
      <label>
        {t("A public space, which it can never leave")}
        <select name="spaceId" required>
          {spaces
            .filter(({ isPrivate }) => !isPrivate)
            .map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
        </select>
      </label>
    </FormDialog>
  );
}

import { expect, test } from "@playwright/test";
import { completeMention, mentionedIds, partialMention, partialName, splitMentions } from "../../client/src";
import { untilNobodyMatches } from "../../ui/writing/nameSearch";

const users = ["Kay", "Kay Lee", "小梅", "Zoë", "Иван", "a.b (c)"].map((name) => ({ id: name, name }));

test("a mention is found in any case, width and script, but not in an address or a longer word", () => {
  const cases = {
    "@kay": ["Kay"],
    "hi @KAY, and @Kay Lee": ["Kay", "Kay Lee"],
    "＠小梅": ["小梅"],
    "ok@小梅": ["小梅"],
    "问@小梅ok吗": ["小梅"],
    "问@Kay吧": ["Kay"],
    "@ZOË @иван": ["Zoë", "Иван"],
    "@a.b (c)": ["a.b (c)"],
    "ann@kay.example": [],
    "@Kayla @Kay2 @Kayé @Иванов": [],
    "@axb (c)": [],
  };
  for (const [text, ids] of Object.entries(cases)) {
    expect(mentionedIds(text, users), text).toEqual(ids);
    expect(
      splitMentions(text, users)
        .map((part) => part.text)
        .join(""),
    ).toBe(text);
  }
});

test("a name is being typed after an @ that is no part of an address", () => {
  const typed = ["hi @", "hi @ka", "好＠小", "ok@小", "ann@ka", "@kay "].map(partialMention);
  expect(typed).toEqual(["", "ka", "小", "小", undefined, undefined]);
});

test("names are suggested past a space, until a whole name or another word ends the mention", () => {
  const people = [...users, { id: "mary", name: "Mary Ann Lee" }];
  const cases = {
    "hi @Mary ": ["Mary Ann Lee"],
    "hi @Mary A": ["Mary Ann Lee"],
    "＠mary\u3000ann l": ["Mary Ann Lee"],
    "@Kay and @ann l": ["Mary Ann Lee"],
    "@Kay": ["Kay", "Kay Lee"],
    "@Kay ": [],
    "@Kay L": ["Kay Lee"],
    "@Kay Lee ": [],
    "@Mary And": [],
    "@Mary\nA": [],
    "@ Mary": [],
    "me@Mary A": [],
  };
  for (const [text, names] of Object.entries(cases)) {
    const typed = partialName(text);
    const suggested = typed === undefined ? [] : completeMention(typed, people).map(({ name }) => name);
    expect(suggested, text).toEqual(names);
  }
});

test("the sentence after a mention costs one request, even if no answer comes before it is all typed", async () => {
  const asked = [];
  const search = untilNobodyMatches(async (prefix) => {
    asked.push(prefix);
    if (prefix === "Kay Le") throw new Error("The connection was closed.");
    return completeMention(prefix, users);
  });
  const typed = ["Kay", "Kay h", "Kay how", "Kay how are", "Kay how ar", "Kay L", "Kay Le", "Kay Lee", "Kay Lee i"];
  await Promise.allSettled([...typed, "Kay Lee is here"].map(search));
  expect(asked).toEqual(["Kay", "Kay h", "Kay L", "Kay Le", "Kay Lee", "Kay Lee i"]);
  expect(await search("Kay Lee")).toEqual([{ id: "Kay Lee", name: "Kay Lee" }]);
});

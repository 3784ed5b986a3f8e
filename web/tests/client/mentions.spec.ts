import { expect, test } from "@playwright/test";
import { mentionedIds, partialMention, splitMentions } from "../../client/src";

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

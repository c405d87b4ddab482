import { Bolt } from "conch-storm";

const HASHTAG = /(?<![\p{L}\p{N}_])[#＃]([\p{L}\p{N}_][\p{L}\p{M}\p{N}_]*)/gu;
const LETTER = /\p{L}/u;
const BUCKET_MS = 5_000;
const DAY_MS = 86_400_000;

/**
 * One spelling for a tag. The way through upper case makes "ß" and "SS" alike.
 * @param {string} tag
 * @returns {string}
 */
function fold(tag) {
  return tag.normalize("NFKC").toLowerCase().toUpperCase().toLowerCase().normalize("NFC");
}

/**
 * @param {string} text
 * @returns {Set<string>}
 */
function hashtags(text) {
  const written = Array.from(text.normalize("NFC").matchAll(HASHTAG), (match) => match[1]);
  return new Set(written.filter((tag) => LETTER.test(tag)).map(fold));
}

class Parse extends Bolt {
  newest = { bucket: -Infinity, postId: "" };

  /** @param {import("conch-storm").Tuple} tuple */
  process(tuple) {
    const { postId, text, ts } = /** @type {{postId: string, text: string, ts: Date}} */ (
      tuple.toRecord()
    );
    // The window never moves back, so one such date would make every real post late.
    if (ts.getTime() > Date.now() + DAY_MS) {
      this.log(`skipped post ${postId}, which is dated ${ts.toISOString()}`, "warn");
      return;
    }
    // The clock hears of each new bucket, and again if the post that began it is replayed.
    const bucket = Math.floor(ts.getTime() / BUCKET_MS);
    if (bucket > this.newest.bucket || postId === this.newest.postId) {
      this.newest = { bucket, postId };
      this.emit({ ts }, { stream: "clock" });
    }
    for (const tag of hashtags(text)) {
      this.emit({ tag, postId, ts }, { stream: "tags" });
    }
  }
}

new Parse().run();

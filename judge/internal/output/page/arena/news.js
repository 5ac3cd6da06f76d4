// Tells of the problems that Competitive Companion sends, while the page is open.
/* global el, button, ask, recall, remember, accessToken */
/* exported followNews */
"use strict";

/**
 * @param {HTMLElement} parent where the notices go
 * @param {() => void} onNews
 */
async function followNews(parent, onNews) {
  const pollMs = 1000;
  const key = `news ${accessToken()}`;
  let seen = Number(recall(key, "sessionStorage"));
  for (;;) {
    /** @type {{receives: boolean, notices: {number: number, message: string, refused: boolean}[] | null} | null} */
    const news = await ask("news", {}).catch(() => null);
    // A server that has stopped comes back with another token, so there is no point in asking again.
    if (!news || !news.receives) return;
    const fresh = (news.notices || []).filter(({ number }) => number > seen);
    for (const { number, message, refused } of fresh) {
      /** @type {HTMLElement} */
      const notice = el("p", refused ? "notice bad" : "notice", `${message.replace(/\n/g, " ")} `, button("link", () => notice.remove(), "Dismiss"));
      parent.append(notice);
      seen = number;
      remember(key, String(seen), "sessionStorage");
    }
    if (fresh.length > 0) onNews();
    await new Promise((resolve) => setTimeout(resolve, pollMs));
  }
}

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
  /** @type {HTMLElement} */
  let arrivals = el("p", "");
  let arrived = 0;
  /** @type {(classes: string, message: string) => HTMLElement} */
  const noticeOf = (classes, message) => {
    /** @type {HTMLElement} */
    const notice = el("p", classes, `${message.replace(/\n/g, " ")} `, button("link", () => notice.remove(), "Dismiss"));
    return notice;
  };
  for (;;) {
    /** @type {{receives: boolean, notices: {number: number, message: string, refused: boolean}[] | null} | null} */
    const news = await ask("news", {}).catch(() => null);
    if (news && !news.receives) return;
    const fresh = (news ? news.notices || [] : []).filter(({ number }) => number > seen);
    for (const { number, message, refused } of fresh) {
      // A contest's problems share one notice, below the refusals, of which the latest comes first.
      if (refused) {
        parent.prepend(noticeOf("notice bad", message));
        parent.scrollTop = 0;
      } else {
        arrived = arrivals.isConnected ? arrived + 1 : 1;
        arrivals.remove();
        arrivals = noticeOf("notice", arrived > 1 ? `${arrived} problems have arrived. The last: ${message}` : message);
        parent.append(arrivals);
      }
      seen = number;
      remember(key, String(seen), "sessionStorage");
    }
    if (fresh.length > 0) onNews();
    await new Promise((resolve) => setTimeout(resolve, pollMs));
  }
}

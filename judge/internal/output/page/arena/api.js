// Talks to the server, and keeps small things in the browser.
/* global el */
/* exported send, ask, judge, accessToken, recall, remember, complaint */
"use strict";

/**
 * Rewords a failure of the connection, which a browser tells in its own terms.
 * @param {Error} error
 * @returns {never}
 */
function lost(error) {
  throw error.name === "AbortError" ? error : new Error("The server does not answer. Is gavel serve still running?");
}

function accessToken() {
  return new URLSearchParams(location.search).get("token") || "";
}

/**
 * @param {string} path
 * @param {RequestInit} [init]
 */
async function send(path, init) {
  const headers = { Authorization: `Bearer ${accessToken()}`, "Content-Type": "application/json" };
  const response = await fetch(path, { ...init, headers }).catch(lost);
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

/**
 * @template T
 * @param {string} what
 * @param {Record<string, string>} query
 * @returns {Promise<T>}
 */
async function ask(what, query) {
  return (await send(`/api/${what}?${new URLSearchParams(query)}`)).json();
}

/**
 * Has a source judged, and passes each piece of news on as it comes.
 * @param {Record<string, string>} request
 * @param {AbortSignal} signal cancels it
 * @param {(news: News) => void} hear
 */
async function judge(request, signal, hear) {
  const response = await send("/api/judge", { method: "POST", body: JSON.stringify(request), signal });
  const reader = /** @type {ReadableStream<Uint8Array>} */ (response.body).getReader();
  const read = () => reader.read().catch(lost);
  const decoder = new TextDecoder();
  let rest = "";
  let ended = false;
  for (let chunk = await read(); !chunk.done; chunk = await read()) {
    const lines = (rest + decoder.decode(chunk.value, { stream: true })).split("\n");
    rest = String(lines.pop());
    for (const line of lines) {
      /** @type {News} */
      const news = JSON.parse(line);
      if (news.error) throw new Error(news.error);
      ended = Boolean(news.done);
      hear(news);
    }
  }
  if (!ended) throw new Error("The server stopped before it had finished.");
}

/** @param {unknown} error */
function complaint(error) {
  return el("pre", { class: "notice bad", role: "alert" }, error instanceof Error ? error.message : String(error));
}

/**
 * @param {string} key
 * @param {"localStorage" | "sessionStorage"} [storage] the second lasts only as long as the tab
 */
function recall(key, storage = "localStorage") {
  try {
    return window[storage].getItem(key);
  } catch {
    return null;
  }
}

/**
 * Does nothing if the browser has no room, or does not allow it.
 * @param {string} key
 * @param {string | null} value null to forget it
 * @param {"localStorage" | "sessionStorage"} [storage]
 */
function remember(key, value, storage = "localStorage") {
  try {
    if (value === null) window[storage].removeItem(key);
    else window[storage].setItem(key, value);
  } catch {
    // What matters is on the server too.
  }
}

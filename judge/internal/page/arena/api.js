// Talks to the server, and keeps drafts in the browser.
/* global el */
/* exported ask, judge, recall, remember, complaint */
"use strict";

/**
 * Rewords a failure of the connection, which a browser tells in its own terms.
 * @param {Error} error
 * @returns {never}
 */
function lost(error) {
  throw error.name === "AbortError" ? error : new Error("The server does not answer. Is gavel serve still running?");
}

/**
 * @param {string} path
 * @param {RequestInit} [init]
 */
async function send(path, init) {
  const headers = { Authorization: `Bearer ${new URLSearchParams(location.search).get("token")}`, "Content-Type": "application/json" };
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

/** @param {string} key */
function recall(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string} value
 * @returns {boolean} whether the browser had room, and allows it
 */
function remember(key, value) {
  try {
    localStorage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

// Loading a game's table: the folder that its GameSpec names, over the generic table.

import { h } from "../lib/dom.js";
import { sentence } from "../lib/words.js";
import * as generic from "./plain.js";

/** @type {Map<string, Promise<GameModule>>} By folder. */
const modules = new Map();
/** @type {Map<string, HTMLLinkElement>} By folder. */
const sheets = new Map();

/** @type {Map<string, string> | undefined} */
let moved;

/** In a page that is a plain file, the games' files are elsewhere. @param {Map<string, string>} urls By their usual addresses. */
export function moveFiles(urls) {
  moved = urls;
}

/** @param {string} address */
const located = (address) => moved?.get(decodeURIComponent(address)) ?? address;

/** @param {string} name @param {boolean} builtIn */
const folderOf = (name, builtIn) => `${builtIn ? "/static" : ""}/games/${encodeURIComponent(name)}`;

/** @param {string} name @param {string} folder @returns {Promise<GameModule>} */
async function load(name, folder) {
  const sheet = h("link", { rel: "stylesheet", href: located(`${folder}/table.css`) });
  const styled = new Promise((done) => {
    sheet.onload = sheet.onerror = done;
  });
  sheets.set(folder, sheet);
  document.head.append(sheet);
  const own = await import(located(`${folder}/table.js`)).catch((error) => {
    // A mistake in one game's table must not take the lobby with it.
    console.error(`${folder}/table.js failed, so the generic table stands in:`, error);
    return {};
  });
  await styled;
  return { title: sentence(name), ...generic, ...own };
}

/**
 * @param {string} name
 * @param {boolean} builtIn Cardhall's own game of that name, whatever this server offers.
 */
export function gameModule(name, builtIn = false) {
  const folder = folderOf(name, builtIn);
  const module = modules.get(folder) ?? load(name, folder);
  modules.set(folder, module);
  return module;
}

/** The same, with every other game's styles switched off. @param {string} name */
export async function onlyGameModule(name, builtIn = false) {
  const module = await gameModule(name, builtIn);
  for (const [folder, sheet] of sheets) {
    sheet.media = folder === folderOf(name, builtIn) ? "all" : "not all";
  }
  return module;
}

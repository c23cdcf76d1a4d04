// Finds a name in the ranking, and opens the hands that this page links to in the site's own viewer.
// `report/viewer.py` packs the hands and the viewer.

const TYPES = { js: "text/javascript", css: "text/css", svg: "image/svg+xml" };
/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} text A character a byte. */
const bytesOf = (text) => Uint8Array.from(text, (each) => each.charCodeAt(0));

async function unpack() {
  const zipped = new Blob([bytesOf(atob(byId("packed").textContent ?? ""))]).stream();
  const unzipped = new Response(zipped.pipeThrough(new DecompressionStream("gzip")));
  const { files, styles, hands } = await unzipped.json();
  /** @type {Map<string, string>} Where each of the site's files now is. */
  const urls = new Map();
  for (const [address, text] of Object.entries(files)) {
    const linked = text.replace(/(?<=")\/[\w./-]+(?=")/g, (/** @type {string} */ other) =>
      /\.(js|css)$/.test(address) ? (urls.get(other) ?? other) : other,
    );
    const type = Reflect.get(TYPES, address.split(".").at(-1) ?? "");
    urls.set(address, URL.createObjectURL(new Blob([bytesOf(linked)], { type })));
  }
  byId("packed").before(/** @type {HTMLTemplateElement} */ (byId("viewing")).content);
  const sheets = styles.map((/** @type {string} */ address) => {
    const link = { rel: "stylesheet", href: urls.get(address), media: "not all" };
    return Object.assign(document.createElement("link"), link);
  });
  document.head.append(...sheets);
  (await import(`${urls.get("/static/js/games/index.js")}`)).moveFiles(urls);
  return { hands, sheets, stepper: await import(`${urls.get("/static/js/replay/stepper.js")}`) };
}

/** @type {ReturnType<typeof unpack> | undefined} */
let unpacked;
/** @type {{ top: number, link: Element | null } | null} Where the reader was, while a hand shows. */
let place = null;

/** The page and the viewer take turns, styles and all. @param {HashChangeEvent} [change] */
async function follow(change) {
  const number = Number(/^#hand-(\d+)$/.exec(location.hash)?.[1]);
  if (!number && !place) return;
  unpacked ??= unpack();
  const { hands, sheets, stepper } = await unpacked;
  const hand = hands[number - 1];
  if (hand && !place) {
    place = { top: scrollY, link: document.activeElement };
    byId("table-link").setAttribute("href", `#${change?.oldURL.split("#")[1] ?? ""}`);
  }
  for (const sheet of document.querySelectorAll("link, style")) {
    const wanted = hand ? sheets.includes(sheet) : sheet.id === "styles";
    sheet.setAttribute("media", wanted ? "all" : "not all");
  }
  [byId("page").hidden, byId("viewer").hidden] = [Boolean(hand), !hand];
  scrollTo(0, hand ? 0 : (place?.top ?? 0));
  if (hand) return stepper.showHand(hand);
  stepper.showNoHand("");
  if (place?.link instanceof HTMLElement) place.link.focus({ preventScroll: true });
  place = null;
}

/** As a name is typed: in any case, and without its accents. @param {string} text */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const search = document.querySelector("input");
search?.parentElement?.removeAttribute("hidden");
search?.addEventListener("input", () => {
  const words = plain(search.value).split(/[\s,]+/);
  for (const row of document.querySelectorAll(".ranking tbody tr")) {
    const name = plain(row.firstElementChild?.lastChild?.textContent ?? "");
    row.toggleAttribute("hidden", !words.every((word) => name.includes(word)));
  }
});
addEventListener("hashchange", follow);
follow();

// The ranking page of a static export. It asks the API, falls back on its built-in snapshot, and
// otherwise says "unavailable". A ranking is shown only if it is complete and its digest checks.
"use strict";

/**
 * @typedef {{language: string, title: string, summary: string, machine_written: boolean}} SkillText
 * @typedef {{rank: number, id: string, heat: number, texts: SkillText[]}} Place
 * @typedef {{generated_at: string, min_entries: number, entry_digests: string[]}} Proof
 * @typedef {{state: string, age_hours: ?number, sla_hours: number, digest: string, proof: Proof,
 *            withheld: number, entries: Place[],
 *            cautions?: Record<string, {denied: boolean, risk_deduction: number}>}} Ranking
 */

(async () => {
  const API_MILLISECONDS = 5000;
  const HOUR_MILLISECONDS = 3600 * 1000;

  /** @param {string} selector @param {ParentNode} parent */
  const find = (selector, parent = document) => /** @type {HTMLElement} */ (parent.querySelector(selector));
  const template = /** @type {HTMLTemplateElement} */ (find("#row"));

  /** One of the page's sentences, with its $names filled in. @param {string} name @param {Record<string, string | number | undefined>} values */
  const say = (name, values = {}) => (template.dataset[name] ?? "").replace(/\$([a-z]+)/g, (_, key) => `${values[key]}`);

  /** RFC 8785. @param {unknown} value @returns {string} */
  function canonical(value) {
    if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
    if (value === null || typeof value !== "object") return JSON.stringify(value);
    const members = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
    return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${canonical(member)}`).join(",")}}`;
  }

  /**
   * SHA-256 (FIPS 180-4). The browser's own is withheld from pages on plain HTTP, as on an intranet.
   * @type {(text: string) => string}
   */
  const sha256 = (() => {
    /** @type {number[]} */
    const primes = [];
    for (let n = 2; primes.length < 64; n++) if (primes.every((prime) => n % prime)) primes.push(n);
    const fraction = (/** @type {number} */ root) => ((root % 1) * 2 ** 32) | 0;
    const rotate = (/** @type {number} */ word, /** @type {number} */ by) => (word >>> by) | (word << (32 - by));
    const constants = primes.map((prime) => fraction(Math.cbrt(prime)));

    return (text) => {
      const bytes = new TextEncoder().encode(text);
      const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
      const view = new DataView(padded.buffer);
      padded.set(bytes);
      padded[bytes.length] = 0x80;
      view.setBigUint64(padded.length - 8, BigInt(bytes.length * 8));

      let hash = primes.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
      const words = new Int32Array(64);
      for (let block = 0; block < padded.length; block += 64) {
        let [a, b, c, d, e, f, g, h] = hash;
        for (let i = 0; i < 64; i++) {
          if (i < 16) {
            words[i] = view.getInt32(block + 4 * i);
          } else {
            const [x, y] = [words[i - 15], words[i - 2]];
            words[i] = words[i - 16] + (rotate(x, 7) ^ rotate(x, 18) ^ (x >>> 3)) +
              words[i - 7] + (rotate(y, 17) ^ rotate(y, 19) ^ (y >>> 10));
          }
          const first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + constants[i] + words[i];
          const second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
          [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
        }
        const mixed = [a, b, c, d, e, f, g, h];
        hash = hash.map((word, i) => (word + mixed[i]) | 0);
      }
      return hash.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
    };
  })();

  /** @param {Ranking} ranking */
  function checks({ proof, digest, entries, withheld }) {
    const listed = proof.entry_digests;
    return sha256(canonical(proof)) === digest &&
      listed.length >= proof.min_entries &&
      entries.length + withheld === listed.length &&
      entries.every(({ rank, ...place }, i) =>
        rank > (entries[i - 1]?.rank ?? 0) && sha256(canonical(place)) === listed[rank - 1]);
  }

  /** Any failure to get or check it means the same. @param {() => Promise<Ranking>} get */
  async function verified(get) {
    try {
      const ranking = await get();
      return checks(ranking) ? ranking : null;
    } catch {
      return null;
    }
  }

  async function askApi() {
    const reply = await fetch(template.dataset.api ?? "", { cache: "no-store", signal: AbortSignal.timeout(API_MILLISECONDS) });
    return reply.ok ? reply.json() : null;
  }

  /** @param {ParentNode} parent @param {object} values */
  function fill(parent, values) {
    for (const [name, value] of Object.entries(values)) {
      const field = parent.querySelector(`[data-field="${CSS.escape(name)}"]`);
      if (field) field.textContent = value ?? "";
    }
  }

  // The copy has a page for each skill that it came with. A newer one is only on the live site.
  const ownPages = new Map([...document.querySelectorAll("#ranking tbody a[href]")].map((link) =>
    [link.getAttribute("data-id"), link.getAttribute("href")]));

  /** @param {string} id */
  const pageOf = (id) =>
    ownPages.get(id) ?? (template.dataset.api ?? "").replace(/v1\/rankings\/live$/, () => `agents/${encodeURIComponent(id)}`);

  /** @param {Place} place @param {?Ranking} ranking */
  function rowOf(place, ranking) {
    const caution = Object.hasOwn(ranking?.cautions ?? {}, place.id) ? ranking?.cautions?.[place.id] : undefined;
    const row = /** @type {DocumentFragment} */ (template.content.cloneNode(true));
    fill(row, { ...place, ...caution, heat: place.heat.toFixed(1) });
    find(".denied", row).hidden = !caution?.denied;
    find("a", row).setAttribute("href", pageOf(place.id));
    const blank = find(".skill-text", row);
    blank.replaceWith(...place.texts.map((text) => {
      const paragraph = /** @type {HTMLElement} */ (blank.cloneNode(true));
      paragraph.lang = text.language;
      find(".tag", paragraph).hidden = !text.machine_written;
      fill(paragraph, text);
      return paragraph;
    }));
    return row;
  }

  /** @param {string} state @param {string} words @param {?Ranking} ranking */
  function show(state, words, ranking) {
    find("#state").dataset.state = state;
    find("#state .tag").textContent = template.getAttribute(`data-${state}`);
    find("#state span").textContent = words;
    find("#ranking tbody").replaceChildren(...(ranking?.entries ?? []).map((place) => rowOf(place, ranking)));
    find("#ranking").hidden = !ranking;
    find("#withheld").hidden = !ranking?.withheld;
  }

  /** The greater of the server's word and this clock's, so a cached reply cannot stay fresh. @param {Ranking} ranking */
  function ageOf(ranking) {
    const generated = new Date(ranking.proof.generated_at);
    const hours = Math.max(ranking.age_hours ?? 0, (Date.now() - generated.getTime()) / HOUR_MILLISECONDS);
    const isLate = hours > ranking.sla_hours || ranking.state === "live-stale";
    const timeZone = template.dataset.timezone;
    const locale = document.documentElement.lang === "en" ? "en-GB" : document.documentElement.lang;
    const day = generated.toLocaleDateString(locale, { timeZone, dateStyle: "long" });
    const time = generated.toLocaleTimeString(locale, { timeZone, timeStyle: "short" });
    const past = Math.max(0.1, hours - ranking.sla_hours).toFixed(1);
    const lateness = isLate ? ` ${say("late", { past, limit: ranking.sla_hours })}` : "";
    return { isLate, words: say("generated", { day, time, zone: timeZone, hours: hours.toFixed(1) }) + lateness };
  }

  // The rows that the page came with are for readers without scripts, and have not been checked.
  show("checking", say("asking"), null);
  const live = await verified(askApi);
  const snapshot = live ? null : await verified(async () => JSON.parse(template.dataset.snapshot ?? ""));
  if (live) {
    const { isLate, words } = ageOf(live);
    show(isLate ? "live-stale" : "live-fresh", words, live);
  } else if (snapshot) {
    show("snapshot-offline", `${say("saved")} ${ageOf(snapshot).words}`, snapshot);
  } else {
    show("unavailable", say("none"), null);
  }
})();

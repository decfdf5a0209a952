// Forms work without this. It adds the viewer's time zone, a search that answers as you type, an
// early word about a file that is too large, and what was typed after the browser's Back button.

const MB = 2 ** 20;
const fields = document.querySelector("form.fields");
const previewed = document.querySelector(".preview .decision form");
const own = document.querySelector("[data-own-address]");

document.addEventListener("change", ({ target }) => target.form?.dataset.largestFile && checkSizes(target.form));
if (previewed) keepDraft(previewed);
// Browsers refuse to go back to the answer to a form, so the page takes an address of its own.
if (own) history.replaceState(null, "", own.dataset.ownAddress + location.search + location.hash);
if (fields) {
  enhance(fields);
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") restoreDraft(fields);
}

function enhance(form) {
  form.querySelectorAll(".timestamp").forEach(useLocalTime);
  form.querySelectorAll(".picker").forEach(searchInPlace);
  for (const input of form.querySelectorAll("[dir=auto]")) {
    const mark = () => input.toggleAttribute("data-filled", input.value !== "");
    input.addEventListener("input", mark);
    mark();
  }
  form.querySelector("[aria-invalid], .faulty input:not([type=hidden])")?.focus();
}

// A preview holds all that was typed, with its files, and its referrer is the form's page.
function keepDraft(form) {
  const key = `draft:${document.referrer}`;
  sessionStorage.removeItem(key);
  form.addEventListener("submit", () => sessionStorage.removeItem(key));
  try {
    sessionStorage.setItem(key, JSON.stringify([...new FormData(form)]));
  } catch {
    // It is too long for the browser's storage. "Back to the form" still has it.
  }
}

async function restoreDraft(form) {
  const entries = JSON.parse(sessionStorage.getItem(`draft:${location.href.split("#")[0]}`));
  if (!entries) return;
  const body = new FormData();
  for (const [name, value] of [...entries, ["do", "show"]]) body.append(name, value);
  const response = await fetch(form.action, { method: "POST", body });
  const filled = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("form.fields");
  if (!filled) return;
  form.replaceWith(filled);
  enhance(filled);
}

function checkSizes(form) {
  const { largestFile, largestTotal = largestFile } = form.dataset;
  let total = 0;
  for (const input of form.querySelectorAll("[type=file]")) {
    const files = [...input.files];
    const large = files.find((file) => file.size > largestFile * MB);
    total += files.reduce((sum, file) => sum + file.size, 0);
    let problem = "";
    if (large) problem = `${large.name} is too large. A file can have up to ${Number(largestFile)} MB.`;
    else if (files.length && total > largestTotal * MB) problem = `Together, the files can have up to ${Number(largestTotal)} MB.`;
    input.setCustomValidity(problem);
    if (problem) input.reportValidity();
  }
}

// The server reads the time as that of a clock which is `offset` seconds ahead of UTC.
function useLocalTime(place) {
  const [input, offset, zone] = place.children;
  const offsetAt = (moment) => {
    const clock = new Date(0);
    clock.setUTCFullYear(moment.getFullYear(), moment.getMonth(), moment.getDate());
    clock.setUTCHours(moment.getHours(), moment.getMinutes(), moment.getSeconds());
    return Math.round((clock - moment) / 1000);
  };
  if (input.value) {
    const moment = new Date(input.valueAsNumber - offset.value * 1000);
    const local = new Date(moment.getTime() + offsetAt(moment) * 1000);
    if (local.getUTCFullYear() < 1 || local.getUTCFullYear() > 9999) return;
    offset.value = offsetAt(moment);
    input.valueAsNumber = local.getTime();
  }
  input.addEventListener("input", () => {
    offset.value = Math.round((input.valueAsNumber - new Date(input.value)) / 1000) || 0;
  });
  zone.textContent = `in your time zone, ${Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ")}`;
}

function searchInPlace(picker) {
  const [picked, found] = [".picked", ".found"].map((each) => picker.querySelector(each));
  const [input, button] = picker.querySelector(".search").children;
  let latest, timer;

  async function search() {
    clearTimeout(timer);
    const address = (latest = `${picker.dataset.choices}&search=${encodeURIComponent(input.value)}`);
    const response = await fetch(address, { redirect: "error" }).catch(() => null);
    const text = response?.ok ? await response.text() : "<p>The search did not answer. Try again.</p>";
    if (address !== latest) return;
    picked.append(...found.querySelectorAll("label:has(:checked)"));
    found.replaceChildren(...new DOMParser().parseFromString(text, "text/html").body.children);
    const shown = new Set([...picked.querySelectorAll("input")].map((each) => each.value));
    for (const each of found.querySelectorAll("input")) if (shown.has(each.value)) each.parentElement.remove();
  }

  function searchNow(event) {
    event.preventDefault();
    search();
  }

  button.addEventListener("click", searchNow);
  input.addEventListener("keydown", (event) => event.key === "Enter" && searchNow(event));
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, 250);
  });
}

// Every page works without this. It adds local times, pages in place, and ticks that outlast paging.

for (const time of document.querySelectorAll("time")) {
  time.title = time.textContent;
  time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

for (const details of document.querySelectorAll("[data-pages]")) {
  let asked = false;
  const draw = () => details.open && !asked && (asked = true) && showPages(details);
  details.addEventListener("toggle", draw);
  draw();
}

async function showPages(details) {
  const place = details.lastElementChild;
  place.textContent = "Drawing the pages…";
  try {
    const response = await fetch(details.dataset.pages);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    place.replaceChildren(...page.querySelectorAll(response.ok ? "main > *" : "[role=alert]"));
  } catch {
    place.textContent = "The server did not answer. Reload the page to try again.";
  }
}

const rejection = document.querySelector("#reject");
if (rejection) rememberTicks(rejection);

function rememberTicks(form) {
  const kept = JSON.parse(sessionStorage.getItem(form.action) ?? "{}");
  const ticked = new Set(kept.ticked);
  const boxes = document.querySelectorAll("[name=wrong]");
  const note = document.querySelector("#ticks");
  const hint = note.textContent;
  const approve = document.querySelector("#approve button");

  function update() {
    for (const box of boxes) box.checked ? ticked.add(box.value) : ticked.delete(box.value);
    sessionStorage.setItem(form.action, JSON.stringify({ ticked: [...ticked], reason: form.reason.value }));
    note.textContent = ticked.size ? `${ticked.size} ticked as wrong. Approving would apply those too.` : hint;
    if (approve) approve.disabled = ticked.size > 0;
  }

  for (const box of boxes) box.checked ||= ticked.has(box.value);
  form.reason.value ||= kept.reason ?? "";
  update();
  document.addEventListener("input", update);
  form.addEventListener("formdata", ({ formData }) => ticked.forEach((each) => formData.append("wrong", each)));
}

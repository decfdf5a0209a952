// Every page works without this. It adds local times, and pages in place.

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

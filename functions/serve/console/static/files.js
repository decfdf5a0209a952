// Every page works without this. It shows cells and pages in place, and enlarges pages in a dialog.

const NO_ANSWER = "The server did not answer. Reload the page to try again.";

// Returns what a page has to show, or else its error.
async function contentOf(address) {
  try {
    const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
    return page.querySelector("[data-content], [role=alert]") ?? paragraph(NO_ANSWER);
  } catch {
    return paragraph(NO_ANSWER);
  }
}

function paragraph(textContent) {
  return Object.assign(document.createElement("p"), { className: "muted", textContent });
}

// Each of these costs the server a worker, so it waits until it is about to be seen.
function whenNearlyVisible(element, show) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((each) => each.isIntersecting)) return;
    observer.disconnect();
    show(element);
  }, { rootMargin: "400px" });
  observer.observe(element);
}

async function showPages(place) {
  place.replaceChildren(paragraph("Drawing the pages…"));
  place.replaceChildren(await contentOf(place.parentElement.dataset.pages));
}

async function showCells(place) {
  place.replaceChildren(paragraph("Laying out the cells…"));
  const content = await contentOf(place.dataset.cells);
  if (content.matches("[data-empty]")) return place.remove();
  place.replaceChildren(content);
  if (content.matches("[data-content]")) place.parentElement.querySelector(".as-list")?.removeAttribute("open");
  for (const box of place.querySelectorAll(".scrolls")) reveal(box, box.querySelector(".edited"));
}

// Scrolls a box sideways, if that is needed to show something in it.
function reveal(box, element) {
  if (!element) return;
  const [outer, inner] = [box, element].map((each) => each.getBoundingClientRect());
  if (inner.right > outer.right) box.scrollLeft += inner.right - outer.right + 8;
}

let viewer;

async function enlarge(link) {
  const address = new URL(link.href);
  const side = link.closest("dialog")?.querySelector("[name=side]:checked");
  if (side) address.searchParams.set("side", side.value);
  viewer ??= document.body.appendChild(Object.assign(document.createElement("dialog"), { className: "viewer", ariaLabel: "Enlarged page" }));
  const content = await contentOf(address);
  if (!content.matches(".enlarged")) return location.assign(address);  // That page says what failed.
  viewer.replaceChildren(content);
  viewer.querySelector("[data-close]").replaceChildren("Close");
  if (!viewer.open) viewer.showModal();
  (viewer.querySelector(`[rel="${link.rel}"]`) ?? viewer.querySelector(":checked, [data-close]"))?.focus();
  const mark = [...viewer.querySelectorAll("rect")].find((each) => each.getBoundingClientRect().height);
  mark ? mark.scrollIntoView({ block: "center", inline: "center" }) : viewer.scrollTo(0, 0);
}

for (const place of document.querySelectorAll("[data-pages] > div")) whenNearlyVisible(place, showPages);
for (const place of document.querySelectorAll("[data-cells]")) whenNearlyVisible(place, showCells);

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-enlarge], dialog [data-close]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  link.matches("[data-close]") ? viewer.close() : enlarge(link);
});

// Both versions are scrolled sideways together, so that the same spot shows in either.
document.addEventListener("change", ({ target }) => {
  const boxes = [...(target.closest(".enlarged")?.querySelectorAll(".scrolls") ?? [])];
  for (const box of boxes) box.scrollLeft = target.closest(".enlarged").dataset.left ?? 0;
});
document.addEventListener("scroll", ({ target }) => {
  const enlarged = target.closest?.(".enlarged");
  if (enlarged && target.clientWidth) enlarged.dataset.left = target.scrollLeft;
}, true);

// Keeps a proposal's ticks and reason from page to page, counts the ticks, and makes the Approve
// button say what it would do. The server checks that number, and asks first if it is wrong.

const form = document.querySelector("#decision");
if (form?.elements.reason) followTicks(form);

// A draft ends when its ticks have been left out. A refreshed proposal starts with the stale one's.
function draftOf({ id, leftOut, replaces }) {
  const [own, earlier] = [id, replaces].map((each) => JSON.parse(sessionStorage.getItem(`draft:${each}`)));
  if (own) return own.leftOut === leftOut ? own : {};
  return earlier ? { ...earlier, ticked: [...earlier.ticked, ...earlier.unmatched], unmatched: [] } : {};
}

function followTicks(form) {
  const { id, leftOut, total, following } = form.dataset;
  const draft = draftOf(form.dataset);
  const isAsking = following !== undefined;
  // The page that asks "Approve the rest?" lists every tick, so it overrules the draft.
  let ticked = new Set(isAsking ? [] : draft.ticked);
  // A group's tick stands in `ticked` only until the server has listed its members.
  const members = draft.members ?? {};
  const sizes = draft.sizes ?? {};
  // The ticks of objects that a refresh has dropped, or has moved to another batch.
  let unmatched = draft.unmatched ?? [];
  let changedAt = draft.changedAt ?? 0;
  const otherTabs = new BroadcastChannel(JSON.stringify([document.body.dataset.user, id, leftOut]));
  const approve = document.querySelector("#approve");
  const plainLabel = approve?.textContent;
  const counter = document.querySelector("#tick-count");
  const lost = document.querySelector("#unmatched-ticks");
  const clear = document.querySelector("#clear-ticks");
  const boxes = [...document.querySelectorAll("input[name=wrong]")];
  const number = (value) => value.toLocaleString("en");
  const count = () => [...ticked].reduce((sum, tick) => sum + (sizes[tick] ?? 1), 0);
  const leaving = () => (ticked.size ? count() + Number(following ?? 0) : 0);

  function set(box) {
    if (box.dataset.size) sizes[box.value] = Number(box.dataset.size);
    for (const tick of members[box.value] ?? [box.value]) box.checked ? ticked.add(tick) : ticked.delete(tick);
  }

  async function membersOf(group) {
    const response = await fetch(`/proposals/${id}/ticks/${group}`).catch(() => null);
    return response?.ok && (await response.json().catch(() => null));
  }

  async function dropUnmatched() {
    const all = await membersOf("all");
    if (!all) return;
    const known = new Set(all);
    for (const tick of ticked) {
      if (!known.has(tick) && !(tick in sizes) && ticked.delete(tick)) unmatched.push(tick);
    }
    show();
  }

  async function expand(group) {
    const listed = await membersOf(group);
    // If there is no list, the group's own tick is sent, and the server expands or refuses it.
    if (!listed) return;
    members[group] = listed;
    if (ticked.delete(group)) for (const tick of listed) ticked.add(tick);
    share();
  }

  function current() {
    const reason = form.elements.reason.value;
    return { leftOut, ticked: [...ticked], unmatched, members, sizes, reason, changedAt };
  }

  function share() {
    changedAt = Date.now();
    show();
    otherTabs.postMessage(current());
  }

  // Of two browser tabs with this proposal, the one that was changed later sets the other's draft.
  function agreeWith(other) {
    if (other.changedAt < changedAt) otherTabs.postMessage(current());
    if (other.changedAt <= changedAt || isAsking) return;
    ({ unmatched, changedAt } = other);
    ticked = new Set(other.ticked);
    Object.assign(members, other.members);
    Object.assign(sizes, other.sizes);
    form.elements.reason.value = other.reason;
    show();
  }

  function show() {
    sessionStorage.setItem(`draft:${id}`, JSON.stringify(current()));
    for (const box of boxes) {
      const own = members[box.value] ?? [box.value];
      box.checked = own.every((tick) => ticked.has(tick));
      box.indeterminate = !box.checked && own.some((tick) => ticked.has(tick));
    }
    if (counter) counter.textContent = ticked.size ? `${number(count())} ticked as wrong` : "";
    if (lost) lost.hidden = !unmatched.length;
    if (clear) clear.hidden = !ticked.size && !unmatched.length;
    if (approve) showButton();
  }

  function showButton() {
    const rest = total - leaving();
    const isPartial = ticked.size > 0 && "divisible" in form.dataset;
    const anyway = form.elements.anyway ? " anyway" : "";
    approve.textContent = isPartial
      ? `Approve ${number(Math.max(rest, 0))}${anyway}, leave out ${number(leaving())}`
      : plainLabel;
    approve.hidden = !approve.textContent;
    approve.disabled = ticked.size ? !isPartial || rest <= 0 : isAsking;
  }

  boxes.filter((box) => box.checked).forEach(set);
  form.elements.reason.value = draft.reason || form.elements.reason.value;
  show();
  [...ticked].filter((tick) => tick in sizes).forEach(expand);
  if (ticked.size && "refreshed" in form.dataset) dropUnmatched();
  otherTabs.addEventListener("message", ({ data }) => agreeWith(data));
  otherTabs.postMessage(current());

  document.addEventListener("input", ({ target }) => {
    if (target.form !== form) return;
    if (boxes.includes(target)) set(target);
    if (ticked.has(target.value) && target.value in sizes) expand(target.value);
    share();
  });
  clear?.addEventListener("click", () => {
    ticked.clear();
    unmatched = [];
    share();
  });
  form.addEventListener("formdata", ({ formData }) => {
    formData.set("wrong", [...ticked].join(" "));
    if (ticked.size) formData.set("leaving", leaving());
  });
  // The Back button can bring back a page from before the latest ticks.
  addEventListener("pageshow", ({ persisted }) => persisted && location.replace(location.href));
}

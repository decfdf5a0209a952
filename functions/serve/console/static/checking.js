// A large proposal's page loads before the proposal has been checked in full. This asks for that
// check, and shows the checked page if the check finds anything.

const note = document.querySelector("[data-check]");
if (note) check(note);

async function check(note) {
  const advice = [...note.childNodes];
  const checkedPage = note.querySelector("a").href;
  note.classList.remove("warning");
  note.textContent = "Checking that nothing has changed since it was proposed…";
  try {
    const response = await fetch(note.dataset.check);
    const { is_clear } = await response.json();
    if (is_clear) note.textContent = "Checked: the values that it would replace are still as shown.";
    else location.replace(checkedPage);
  } catch {
    note.classList.add("warning");
    note.replaceChildren(...advice);
  }
}

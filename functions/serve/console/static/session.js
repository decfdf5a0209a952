// Drafts are kept in sessionStorage. This drops them when their author signs out, or when someone
// else signs in, in every tab. It must run before the modules that read them.

const AUTHOR = "author";
const user = document.body.dataset.user;
const otherTabs = new BroadcastChannel("user");

if (user !== undefined) {
  if (sessionStorage.getItem(AUTHOR) !== user) sessionStorage.clear();
  sessionStorage.setItem(AUTHOR, user);
  otherTabs.postMessage(user);
  document.querySelector("#sign-out").addEventListener("submit", () => {
    sessionStorage.clear();
    otherTabs.postMessage(null);
  });
  otherTabs.addEventListener("message", ({ data }) => data !== user && leave());
  // The Back button can bring a whole page back from memory, with all that was typed in it.
  addEventListener("pageshow", () => sessionStorage.getItem(AUTHOR) !== user && location.replace("/"));
}

function leave() {
  sessionStorage.clear();
  location.replace("/");
}

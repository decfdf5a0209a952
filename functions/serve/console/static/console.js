// Every page works without this. It adds local times.

// A time names its zone, and its month in English, so that a filter reads a copy of it rightly.
const format = new Intl.DateTimeFormat(navigator.language.startsWith("en") ? navigator.language : "en-GB", {
  year: "numeric", month: "short", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "shortOffset",
});

for (const time of document.querySelectorAll("time")) {
  time.title = time.textContent;
  time.textContent = format.format(new Date(time.dateTime));
}

// Shows times by the participant's own clock, in the study's language.

const format = new Intl.DateTimeFormat(document.documentElement.lang, {
  dateStyle: "full",
  timeStyle: "short",
});

for (const time of document.querySelectorAll("time"))
  time.textContent = format.format(new Date(time.dateTime));

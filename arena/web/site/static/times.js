// Shows each time in the reader's own zone. Without this, a page gives it in UTC, and a deadline in the organiser's zone.
"use strict";

// A format is slow to make, and a page may have a thousand times.
const TIME_PARTS = { year: "numeric", month: "short", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" };
const toTheMinute = new Intl.DateTimeFormat(undefined, TIME_PARTS);
const toTheSecond = new Intl.DateTimeFormat(undefined, { ...TIME_PARTS, second: "2-digit" });

function localTime(stored, withSeconds = false) {
  return (withSeconds ? toTheSecond : toTheMinute).format(new Date(stored));
}

// `root` need not be in the document.
function showLocalTimes(root) {
  for (const time of root.querySelectorAll("time[datetime]")) {
    const words = localTime(time.dateTime, "seconds" in time.dataset);
    // A deadline stands in the organiser's words, and is repeated only for a reader whose clock differs.
    if (!("offset" in time.dataset)) time.textContent = words;
    else if (new Date(time.dateTime).getTimezoneOffset() !== -time.dataset.offset) time.textContent = ` (your time: ${words})`;
  }
}

showLocalTimes(document);

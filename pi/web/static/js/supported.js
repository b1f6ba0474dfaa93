// This file is written so that any browser can run it. One that is too old for the rest is sent to a page that says so.

if (!(Object.hasOwn && window.HTMLDialogElement)) location.replace("/old-browser");

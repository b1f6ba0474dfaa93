// dicecam's messages also go to a terminal, so their cures name commands. Here they name the page's buttons.

const CURES = [
  ["teach these dice with 'dicecam calibrate --teach'.", "teach these dice on the Set up page."],
  ["start afresh with 'dicecam calibrate --reset'.", "start afresh with “Forget the calibration”."],
  ["upgrade, or run 'dicecam calibrate --reset'.", "upgrade, or tap “Forget the calibration” on the Set up page."],
  ["run 'dicecam calibrate' to replace it.", "it is replaced when the tray has been learned again."],
  ["not using it: run 'dicecam calibrate'", "not using it: tap “Calibrate” on the Set up page"],
  ["run dicecam calibrate.", "tap “Calibrate again” on the Set up page."],
  ["run dicecam doctor.", "run the checks on the Set up page."],
  ["elsewhere give --source webcam or a video file.", "elsewhere choose a webcam in the settings file."],
  ["Run: sudo ", "In a terminal on the Pi, run: sudo "],
];

export const pageWords = (text) => CURES.reduce((words, [command, page]) => words?.replace(command, page), text);
